"""Draws docs/dev-scores.svg from results/mttod-small-cpu/dev-scores.json."""

import json
import math
from pathlib import Path

ROOT = Path(__file__).parents[1]
LINES = {"combined": "#1f62b5", "inform": "#17703a", "success": "#b85c00", "bleu": "#7a4bb0"}
LEFT, RIGHT, TOP, BOTTOM = 44, 530, 14, 270


def main() -> None:
    points = json.loads((ROOT / "results/mttod-small-cpu/dev-scores.json").read_text())
    span = 10 * math.ceil(points[-1]["minutes"] / 10)

    def x(minutes: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * minutes / span, 1)

    def y(score: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * score / 100, 1)

    parts = ['<rect width="640" height="320" fill="white"/>']
    for score in range(0, 101, 20):
        parts.append(f'<path d="M{LEFT} {y(score)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{LEFT - 8}" y="{y(score) + 4}" text-anchor="end">{score}</text>')
    for minutes in range(0, span + 1, 10):
        parts.append(f'<text x="{x(minutes)}" y="288" text-anchor="middle">{minutes}</text>')
    parts.append(f'<text x="{x(span / 2)}" y="310" text-anchor="middle">minutes of training</text>')
    for name, colour in LINES.items():
        places = [(x(point["minutes"]), y(point[name])) for point in points]
        line = " ".join(f"{across},{down}" for across, down in places)
        label = f"{'BLEU' if name == 'bleu' else name.title()} {points[-1][name]:.1f}"
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{a}" cy="{d}" r="3" fill="{colour}"/>' for a, d in places]
        parts.append(
            f'<text x="{RIGHT + 8}" y="{places[-1][1] + 4}" fill="{colour}">{label}</text>'
        )
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 320" width="640" '
    head += 'font-family="sans-serif" font-size="13">'
    (ROOT / "docs/dev-scores.svg").write_text("\n".join([head, *parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
