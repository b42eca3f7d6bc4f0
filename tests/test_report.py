"""report.html in a real browser, at desktop and phone size."""

import json
import math
import re

import pytest
from hypothesis import given, strategies

from jtod.main import main
from jtod.scoring.report import curves
from jtod.workdir import Workdir
from tests.browser import expect
from tests.fixtures import SHOP_SCHEMA, shop_turn, write_lines, write_shop

HOSTILE = (
    "</td></script><script>document.title='x'</script><img src=x onerror=\"document.title='x'\">&#"
)
ROAD, CITY = ({"bike": {"kind": kind}} for kind in ("road", "city"))
GOOD = {"response": "[value_name] for [value_price]", "state": ROAD}
MUTE = {"response": "[value_name] , is n't it ?", "state": ROAD}
LOST = {"response": "[value_name] for [value_price]", "state": CITY}
PREDICTIONS = {
    "good": [GOOD, GOOD],
    "mute": [MUTE, MUTE],
    "lost": [GOOD, LOST],
    "both": [LOST, {"response": "[value_price]", "state": CITY | {"boat": {"kind": "row"}}}],
    HOSTILE: [{"response": HOSTILE, "state": {HOSTILE: {HOSTILE: HOSTILE}}}],
}


@pytest.fixture(params=[(1280, 800), (375, 667)], ids=["desktop", "phone"])
def visit(browser, request):
    size = dict(zip(("width", "height"), request.param, strict=True))
    context, complaints = browser.new_context(offline=True, viewport=size), []

    def open_report(address):
        """In a new tab, as a link that was sent."""
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(address)
        assert len(requests) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        return page

    yield open_report
    context.close()
    assert not complaints


def report(folder, *arguments):
    assert main(["score", *map(str, arguments), "--report", str(folder / "r.html")]) == 0
    return (folder / "r.html").as_uri()


@pytest.fixture(scope="module")
def marina(tmp_path_factory):
    """A shop that also has boats, with two predictions files of one name."""
    folder = write_shop(tmp_path_factory.mktemp("report") / "marina")
    boat = "  boat: {table: bikes.csv, search: [kind], answer: [name, price]}\n"
    (folder / "schema.yaml").write_text(SHOP_SCHEMA + boat)
    dialogues = {n: {"id": n, "turns": [shop_turn(), shop_turn(HOSTILE)]} for n in PREDICTIONS}
    dialogues["both"]["goal"] = {
        "bike": {"constraints": {"kind": "road"}},
        "boat": {"constraints": {"name": "Swift"}},
    }
    write_lines(folder / "test.jsonl", dialogues.values())
    other = {"good": [MUTE], "mute": [GOOD], "lost": [GOOD], "both": PREDICTIONS["both"]}
    for name, predictions in {"ours": PREDICTIONS, "theirs": other}.items():
        (folder / name).mkdir()
        (folder / name / "p.json").write_text(json.dumps(predictions))
    return folder


@pytest.fixture(scope="module")
def small(marina):
    return report(marina, "--data", marina, "--predictions", marina / "ours/p.json")


@pytest.fixture(scope="module")
def multiwoz(real, tmp_path_factory):
    data, mars = real / "data/multiwoz-2.0", real / "golden/predictions/mars.json.gz"
    return report(tmp_path_factory.mktemp("report"), "--data", data, "--predictions", mars)


def expect_listed(page, names):
    expect(page.locator("details:not([hidden]) > summary > b")).to_have_text(names)
    expect(page.locator("#shown")).to_contain_text(f"{len(names)} of ")


def cells(page, selector):
    return [row.split() for row in page.locator(selector).all_inner_texts()]


def test_a_runs_report_has_its_scores(visit, trained):
    page = visit((trained / "report.html").as_uri())
    metrics = json.loads((trained / "metrics.json").read_text())["test"]
    for row, protocol in enumerate(("standard", "legacy"), 1):
        low, high = metrics[protocol]["intervals"]["bleu"]
        shown = page.locator("#scores tr").nth(row).inner_text()
        assert f"{metrics[protocol]['bleu']:.1f} {low:.1f}–{high:.1f}" in shown
    unasked = [f"{figure:.2f}" for figure in metrics["standard"]["unasked_details"].values()]
    assert cells(page, "#volunteered tr")[1] == ["Unasked", "details", *unasked]
    assert page.locator("svg .train").count() == page.locator("svg .dev").count() == 4
    assert page.locator("#shown").inner_text() == "40 of 40 dialogues"


def test_searches_filters_and_dialogues_have_addresses_and_back_returns(visit, small):
    page = visit(small)
    page.select_option("#outcome", "failure")
    expect_listed(page, ["mute", "lost", "both", HOSTILE])
    page.locator("#q").press_sequentially("ISN'T it?")
    expect_listed(page, ["mute"])

    sent = visit(page.url)
    expect_listed(sent, ["mute"])
    expect(sent.locator("#outcome")).to_have_value("failure")
    expect(sent.locator("details[open] > summary")).to_be_in_viewport()

    page.go_back()
    expect_listed(page, ["mute", "lost", "both", HOSTILE])
    expect(page.locator("#q")).to_have_value("")
    page.locator("details[data-id=lost] > summary > b").click()
    sent = visit(page.url)
    expect(sent.locator("details[open] > summary > b")).to_have_text(["lost"])
    page.reload()
    expect(page.locator("#outcome")).to_have_value("failure")
    page.go_back()
    expect(page.locator("details[open]")).to_have_count(0)
    page.go_back()
    expect_listed(page, list(PREDICTIONS))
    expect(page.locator("#outcome")).to_have_value("")


def test_an_address_that_names_nothing_says_so(visit, small):
    page = visit(small + "#outcome=odd&dialogue=gone&turn=x")
    expect(page.locator("#shown")).to_have_text("5 of 5 dialogues, and gone is not among them")


def test_a_failure_is_marked_once_at_its_turn_and_a_success_never(visit, small):
    page = visit(small + "#outcome=failure")
    assert page.locator("[data-id=good] mark").count() == 0
    lost = page.locator("[data-id=lost]")
    expect(lost.locator("summary")).to_contain_text("bike: wrong state at turn 2 (kind)")
    lost.get_by_role("link", name="at turn 2").click()
    expect(lost.locator("mark")).to_have_text(["bike: wrong state (kind)"])
    expect(lost.locator("[data-turn='2'] mark")).to_be_in_viewport()
    expect(lost.locator("aside")).to_contain_text("With the gold states, this domain would pass.")
    expect(page.locator("[data-id=mute] aside")).to_contain_text("it would fail too, on a request")
    assert page.url.endswith("#outcome=failure&dialogue=lost&turn=2")


def test_text_stays_text(visit, small):
    page = visit(small)
    page.fill("#q", HOSTILE[:30] + "-")
    expect_listed(page, [])
    page.click("#reset")
    page.locator("summary a").last.click()
    page = visit(page.url)
    shown = page.locator("details[open]").inner_text()
    assert shown.count(HOSTILE) >= 3
    assert "not predicted" in shown
    assert page.title() == "jtod report"
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def check_domain_table(page, links):
    """Each row adds up to its goals and its rates, and `links` list as many as they say."""
    for _, inform, success, *counts in cells(page, ".domains tr:has(td)"):
        goals, succeeded, state, entity, no_offer, request, other = map(int, counts)
        assert goals == succeeded + state + entity + no_offer + request + other
        assert success == f"{100 * succeeded / goals:.1f}"
        assert inform == f"{100 * (succeeded + request + other) / goals:.1f}"
    for link in links.all():
        link.click()
        expect(page.locator("#shown")).to_have_text(re.compile(f"^{link.inner_text()} of"))


def test_the_domain_table_agrees_with_itself_and_the_list(visit, small):
    page = visit(small)
    assert cells(page, ".domains tr:has(td)") == [
        "bike 40.0 20.0 5 1 2 0 1 1 0".split(),
        "boat 100.0 0.0 1 0 0 0 0 0 1".split(),
    ]
    check_domain_table(page, page.locator(".domains a"))


def test_two_files_list_what_each_wins(visit, marina, tmp_path):
    files = [marina / name / "p.json" for name in ("ours", "theirs")]
    page = visit(report(tmp_path, "--data", marina, "--predictions", *files))
    assert {"ours/p.json", "theirs/p.json"} <= set(page.locator("dd").all_inner_texts())
    page.get_by_role("link", name="1 succeed only with A").click()
    expect_listed(page, ["good"])
    page.get_by_role("link", name="2 only with B").click()
    expect_listed(page, ["mute", "lost"])
    assert page.locator("[data-id=lost] [data-by=A] mark").count() == 1
    assert page.locator("[data-id=lost] [data-by=B] mark").count() == 0
    check_domain_table(page, page.locator(".domains").last.locator("a"))


def test_curves_have_ticks_values_a_log_scale_and_the_dev_score(visit, marina, tmp_path):
    workdir = Workdir(tmp_path)
    losses = {100: 10, 200: 1, 300: 0.1, 400: 0.01}
    points = [{"split": "train", "step": s, "loss": v, "span": 0} for s, v in losses.items()]
    points += [{"split": "dev", "step": 400, "loss": 0.25, "combined": 93.14}]
    for file in (workdir.curves_file, workdir.predictions_file("test")):
        file.parent.mkdir()
    write_lines(workdir.curves_file, points)
    workdir.predictions_file("test").write_text(json.dumps(PREDICTIONS))
    workdir.config_file.write_text(f"format_version: 1\ndata: {{path: {marina}}}\n")
    loss, score = visit(report(tmp_path, "--workdir", tmp_path)).locator("figure").all()

    expect(loss.locator("figcaption")).to_have_text("Loss log scale ● train 0.01 ● dev 0.25")
    expect(score.locator("figcaption")).to_have_text("Dev score ● combined 93.1")
    expect(loss.locator(".x")).to_have_text(["0", "100", "200", "300", "400"])
    ticks = {t.text_content(): t.get_attribute("y") for t in loss.locator(".y").all()}
    heights = [dot.get_attribute("cy") for dot in loss.locator(".train circle").all()]
    assert heights == [ticks[str(value)] for value in losses.values()]
    assert list(map(float, heights)) == [0, 60, 120, 180]
    assert loss.locator(".y").first.bounding_box()["height"] >= 10


def test_without_a_dev_curve_the_reports_own_score_stands_at_its_checkpoint():
    points = [{"split": "train", "step": step, "loss": 1 / step} for step in (100, 200)]
    scored = {"split": "test", "step": 100, "combined": 93.1}
    _, score = curves.charts(points, scored)
    (point,) = score.lines["combined"].points
    assert (score.title, point.x, point.value) == ("Test score", curves.WIDTH / 2, 93.1)
    measured = [*points, {"split": "dev", "step": 200, "combined": 80}]
    assert curves.charts(measured, scored) == curves.charts(measured)
    assert curves.charts([], scored) == []


@given(strategies.floats(1e-12, 1e9), strategies.floats(1, 1e9))
def test_ticks_are_few_and_enclose_the_values(low, factor):
    logs, evens = curves.log_ticks(low, low * factor), curves.linear_ticks(low)
    assert logs[0] <= low <= low * factor <= logs[-1] * (1 + 1e-9)
    assert evens[0] == 0 < low <= evens[-1] * (1 + 1e-9)
    assert all(2 <= len(ticks) <= 7 and all(map(math.isfinite, ticks)) for ticks in (logs, evens))


def test_on_multiwoz_a_dialogue_is_found_and_its_failure_explained(visit, multiwoz):
    page = visit(multiwoz)
    page.fill("#q", "MUL0671.json")
    expect_listed(page, ["mul0671"])
    expect(page.locator("details[open] [data-turn='7'] aside")).to_contain_text(
        "(reference) The reply gives it, but the corpus has no hotel booking"
    )
    expect(page.locator("details[open] [data-turn='3'] aside")).to_contain_text("arrive is “10.30”")
    assert page.locator("details[open] mark").count() == 2

    page.goto(multiwoz + "#mul2609")
    causes = ["attraction: request unanswered (postcode)", "hotel: request unanswered (reference)"]
    expect(page.locator("[data-id=mul2609][open] mark")).to_have_text(causes)
    expect(page.locator("[data-id=mul2609] [data-turn='6'] mark")).to_be_visible()
    check_domain_table(page, page.locator(".domains tr", has_text="taxi").locator("a"))


@pytest.mark.parametrize("given", ["response", "state"])
def test_chat_turns_and_files_without_states_or_replies_are_shown(visit, shop, tmp_path, given):
    chat = {"user": "Nice day.", "system": "It is.", "mode": "chat"}
    dialogues = {"mixed": [chat, shop_turn()], "idle": [chat]}
    write_lines(shop / "test.jsonl", [{"id": n, "turns": turns} for n, turns in dialogues.items()])
    predictions = {n: [{given: MUTE[given]}] * len(turns) for n, turns in dialogues.items()}
    (tmp_path / "p.json").write_text(json.dumps(predictions))
    page = visit(report(tmp_path, "--data", shop, "--predictions", tmp_path / "p.json") + "#mixed")
    expect(page.locator("[data-turn='2'] mark")).to_be_visible()
    assert ("gold states" in page.locator("aside").inner_text()) == (given == "state")
    expect(page.locator("#mixed")).to_be_visible()
