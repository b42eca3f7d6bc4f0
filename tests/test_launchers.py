import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.fixtures import ROOT

AWKWARD = ["--set", "data.path=a b'c\"$(touch hit) `touch hit`;*\nü", ""]

RECORDING = """\
import json, os, subprocess, sys, shutil
name, arguments = os.path.basename(sys.argv[0]), sys.argv[1:]
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps([name, *arguments]), file=calls)
"""
STAND_INS = {
    "gcloud": """
if "describe" in arguments:
    print(os.environ["STATES"].split()[open(os.environ["CALLS"]).read().count("describe") - 1])
elif "scp" in arguments:
    shutil.copy(arguments[4], os.environ["WORKER"])
elif "ssh" in arguments and "nohup" in arguments[6]:
    command = arguments[6].removeprefix("--command=")
    subprocess.run(["bash", "-c", command], cwd=os.environ["WORKER"])
""",
    "sbatch": """subprocess.run(["bash", "-c", "SLURM_JOB_ID=7\\n" + sys.stdin.read()])""",
    "srun": "sys.exit(subprocess.run(arguments).returncode)",
    "scontrol": "",
    "scancel": "",
    "run.sh": """sys.exit(0 if arguments == ["--help"] else int(os.environ.get("STATUS", 0)))""",
}


@pytest.fixture
def launch(tmp_path):
    """Runs a launcher of a copied checkout, among stand-ins. Returns its result and their calls."""
    checkout, programs = tmp_path / "a worker" / "jtod", tmp_path / "bin"
    shutil.copytree(ROOT / "launch", checkout / "launch")
    programs.mkdir()
    for name, body in STAND_INS.items():
        file = (checkout / "launch" if name == "run.sh" else programs) / name
        file.write_text(f"#!{sys.executable}\n{RECORDING}{body}\n")
        file.chmod(0o755)
    log = tmp_path / "calls"

    def run(script, *arguments, root=checkout, calls=0, **variables):
        log.write_text("")
        path = f"{programs}:{os.environ['PATH']}"
        own = {
            "PATH": path,
            "CALLS": str(log),
            "WORKER": str(checkout.parent),
            "JTOD_POLL_SECONDS": "0",
        }
        done = subprocess.run(
            [root / "launch" / script, *arguments],
            env=os.environ | own | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        deadline = time.monotonic() + 20
        while log.read_text().count("\n") < calls and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not list(tmp_path.rglob("hit"))
        return done, list(map(json.loads, log.read_text().splitlines()))

    return run


def test_the_scripts_pass_shellcheck():
    scripts = [*ROOT.glob("launch/*.sh"), ROOT / "benchmarks/run.sh", ROOT / ".ci/run"]
    shellcheck = Path(sys.executable).with_name("shellcheck")
    done = subprocess.run([shellcheck, "-x", *scripts], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_tpu_vm_is_created_and_deleted(launch):
    _, (call,) = launch("tpu.sh", "create", "t", "--zone=z", "--project", "p q", "--type", "v4-32")
    assert call[:6] == "gcloud compute tpus tpu-vm create t".split()
    assert {"--accelerator-type=v4-32", "--zone=z", "--project=p q"} < set(call)
    assert launch("tpu.sh", "delete", "t", "--zone", "z")[1][0][3:] == [
        "tpu-vm",
        "delete",
        "t",
        "--zone=z",
    ]


@pytest.mark.parametrize(("last", "status"), [("ACTIVE", 0), ("FAILED", 2)])
def test_a_spot_resource_is_awaited(launch, last, status):
    done, calls = launch(
        "tpu.sh", "create", "t", "--zone=z", "--spot", STATES=f"PROVISIONING {last}"
    )
    assert done.returncode == status
    assert [call[4] for call in calls] == ["create", "describe", "describe"]
    assert {"queued-resources", "--spot", "--node-id=t"} < set(calls[0])
    assert "--force" in launch("tpu.sh", "delete", "t", "--zone=z", "--spot")[1][0]


def test_all_workers_get_the_checkout_and_the_data(launch, tmp_path):
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "schema.yaml").touch()
    done, calls = launch("tpu.sh", "setup", "t", "--zone=z", "--copy", "my data", root=ROOT)
    assert done.returncode == 0, done.stderr
    assert [(call[4], "--worker=all" in call) for call in calls] == [("scp", True), ("ssh", True)]
    shutil.unpack_archive(tmp_path / "a worker/jtod.tgz", tmp_path / "there", filter="data")
    assert all(
        (tmp_path / "there" / name).exists() for name in ("jtod/main.py", "my data/schema.yaml")
    )


def test_arguments_reach_the_workers_unchanged(launch):
    _, (ssh, started) = launch("tpu.sh", "run", "t", "--zone=z", "--", *AWKWARD, calls=2)
    assert "--worker=all" in ssh
    assert started == ["run.sh", *AWKWARD]


@pytest.mark.parametrize(("status", "requeues"), [("0", False), ("2", False), ("130", True)])
def test_a_slurm_job_requeues_only_when_it_was_stopped(launch, status, requeues):
    _, calls = launch("slurm.sh", "run", "--nodes=2", "--gpus", "4", "--", *AWKWARD, STATUS=status)
    assert {"--nodes=2", "--ntasks-per-node=4", "--requeue"} < set(calls[1])
    assert calls[3] == ["run.sh", *AWKWARD]
    assert calls[4:] == [["scontrol", "requeue", "7"]] * requeues


@pytest.mark.parametrize(
    "command",
    [
        *(f"tpu.sh {name} t --zone=z --spot" for name in ("create", "setup", "logs", "delete")),
        "tpu.sh run t --zone=z -- --config mttod",
        "slurm.sh run -- --config mttod",
        "slurm.sh delete 7",
    ],
)
def test_a_dry_run_prints_and_calls_nothing(launch, command):
    script, *arguments = shlex.split(command)
    done, calls = launch(script, "--dry-run", *arguments)
    assert (done.returncode, calls) == (0, [])
    assert any(program in done.stdout for program in ("gcloud compute", "sbatch", "scancel"))


@pytest.mark.parametrize(
    "command",
    ["tpu.sh", "tpu.sh run t", "tpu.sh run t --zone", "tpu.sh fly t --zone=z", "slurm.sh run"],
)
def test_a_mistake_gets_one_line(launch, command):
    done, calls = launch(*command.split())
    assert (done.returncode, calls, done.stderr.count("\n")) == (2, [], 1)
