"""report.html in a real browser."""

import json

import pytest

from tests.fixtures import shop_turn, write_lines

HOSTILE = (
    "</td></script><script>document.title='x'</script><img src=x onerror=\"document.title='x'\">"
)


@pytest.fixture
def visit(browser):
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def open_report(path):
        page.goto(path.as_uri())
        assert events == [path.as_uri()]  # no other request, and no complaint
        return page

    yield open_report
    page.close()


def test_a_runs_report_has_its_scores_and_curves(visit, trained):
    page = visit(trained / "report.html")
    metrics = json.loads((trained / "metrics.json").read_text())["test"]
    for row, protocol in enumerate(("standard", "legacy"), 1):
        low, high = metrics[protocol]["intervals"]["bleu"]
        shown = page.locator("#scores tr").nth(row).inner_text()
        assert f"{metrics[protocol]['bleu']:.1f} {low:.1f}–{high:.1f}" in shown
    assert (
        page.locator("svg .train polyline").count()
        == page.locator("svg .dev polyline").count()
        == 4
    )
    assert page.locator("#shown").inner_text() == "40 of 40 dialogues"
    page.select_option("#domain", "cabin")
    goals = page.locator("#domains tr", has_text="cabin").locator("td").first.inner_text()
    assert 0 < page.locator("details:visible").count() == int(goals) < 40


def test_any_predictions_file_gets_a_report_whose_text_stays_text(visit, jtod, shop, tmp_path):
    road, city = ({"bike": {"kind": kind}} for kind in ("road", "city"))
    predictions = {
        "good": [{"response": "[value_name] for [value_price]", "state": road}],
        "mute": [{"response": "[value_name]", "state": road}],
        "lost": [{"response": "[value_name]", "state": city}],
        HOSTILE: [{"response": HOSTILE, "state": {HOSTILE: {HOSTILE: HOSTILE}}}],
    }
    write_lines(
        shop / "test.jsonl", [{"id": n, "turns": [shop_turn(HOSTILE)] * 2} for n in predictions]
    )
    (tmp_path / "p.json").write_text(json.dumps(predictions))
    report = tmp_path / "r.html"
    assert (
        jtod(
            "score", "--data", shop, "--predictions", tmp_path / "p.json", "--report", report
        ).status
        == 0
    )

    page = visit(report)
    assert (
        page.locator("#domains tr").last.inner_text().split() == "bike 4 50.0 25.0 1 1 0 1".split()
    )
    for outcome, names in [
        ("success", ["good"]),
        ("failure", ["mute", "lost", HOSTILE]),
        ("request unanswered", ["mute"]),
        ("wrong state", ["lost"]),
        ("no entity offered", [HOSTILE]),
    ]:
        page.select_option("#cause", outcome)
        assert page.locator("details:visible summary b").all_inner_texts() == names
    page.locator("details:visible summary").click()
    shown = page.locator("details:visible table").inner_text()
    assert HOSTILE in shown
    assert "not predicted" in shown
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == (
        "jtod report",
        0,
        1,
    )
