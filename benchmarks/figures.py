"""Time every figure in Chromium, beside `interact` with matplotlib in JupyterLab.

Run `make book` first. Then: python -m benchmarks.figures [FIGURE ...]
"""

import sys

import numpy as np

from benchmarks.opening import WHEN_LIVE
from tests.browsing import chromium, jupyterlab, live_figure, pages_with, served

MOVES = 30

# Each time runs from the input event to the end of the frame that shows its result.
TIMER = """
async function timed(root, move, done) {
  await new Promise((resolve) => setTimeout(resolve, 30 + 17 * Math.random()));
  const start = performance.now();
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => done() && resolve(observer.disconnect()));
    observer.observe(root, { attributes: true, childList: true, subtree: true });
    move();
  });
  await root.querySelector("img")?.decode();
  await new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  }));
  return performance.now() - start;
}
"""
MOVE_FIGURE = """async (root, moves) => { TIMER
  const sliders = root.querySelectorAll("[type=range]"), times = [];
  const choices = root.querySelectorAll("[type=radio]"), idle = () => root.ariaBusy == "false";
  for (let i = 0; i < moves; i++) {
    if (choices.length && i % 5 == 4) {
      const choice = choices[((i + 1) / 5) % choices.length];
      times.push(await timed(root, () => choice.dispatchEvent(new Event("input")), idle));
      continue;
    }
    const slider = sliders[i % sliders.length];
    const move = () => {
      slider.value = +slider.min + (slider.max - slider.min) * ((i * 0.618 + 0.3) % 1);
      slider.dispatchEvent(new Event("input"));
    };
    times.push(await timed(root, move, idle));
  }
  return times;
}""".replace("TIMER", TIMER)
MOVE_INTERACT = """async (root, moves) => { TIMER
  const slider = root.querySelector(".noUi-target").noUiSlider, times = [];
  for (let i = 0; i < moves; i++) {
    const before = root.querySelector("img").src;
    const changed = () => (root.querySelector("img")?.src ?? before) != before;
    times.push(await timed(root, () => slider.set(0.7 + 0.8 * ((i * 0.618 + 0.3) % 1)), changed));
  }
  return times;
}""".replace("TIMER", TIMER)

# The peer draws only the signature figure's main curves, which favours it.
INTERACT = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact
from scipy.stats import norm

z = np.linspace(-3, 6, 136)

@interact(scale=(0.7, 1.5, 0.01))
def draw(scale=1.2):
    f0, g0, f1 = 0.8 * norm.pdf(z), 0.8 * norm.pdf(z, 0, scale), 0.2 * norm.pdf(z, 2)
    _, (top, middle, bottom) = plt.subplots(3)
    top.plot(z, f0, z, g0, z, f1)
    middle.plot(z, np.log(g0 / f0))
    bottom.plot(z, f0 / (f0 + f1), z, g0 / (g0 + f1))
    plt.show()
"""


def report(name, times):
    print(f"{name:48}{np.median(times):8.0f}{np.percentile(times, 95):8.0f}{max(times):8.0f}")
    return np.median(times)


def main(only):
    medians = {}
    print(f"{'Control to paint, ms':48}{'median':>8}{'p95':>8}{'worst':>8}")
    with served() as site, chromium() as browser:
        for path in pages_with(f'data-figure="{only[0]}"' if only else "data-figure"):
            page = browser.new_page(viewport={"width": 1300, "height": 1000})
            page.add_init_script(WHEN_LIVE)
            page.goto(f"{site}/{path}")
            page.wait_for_function("window.live", polling=500)
            for figure in page.locator("[data-figure]").all():
                name = figure.get_attribute("data-figure")
                if name not in medians and (not only or name in only):
                    figure.scroll_into_view_if_needed()
                    medians[name] = report(name, figure.evaluate(MOVE_FIGURE, MOVES))
            page.close()
        page = browser.new_page(viewport={"width": 1300, "height": 2000})
        with jupyterlab(page, ["from lfdr_lib import show\nshow('signature')", INTERACT]):
            page.locator(".widget-interact img").wait_for()
            widget = live_figure(page, "signature")
            report("signature, as a widget in JupyterLab", widget.evaluate(MOVE_FIGURE, MOVES))
            times = page.locator(".widget-interact").evaluate(MOVE_INTERACT, MOVES)
            peer = report("interact with matplotlib, in JupyterLab", times)
    typical = np.median(list(medians.values()))
    print(f"\nMedian figure: {typical:.0f} ms, {peer / typical:.1f} times as fast as interact")


if __name__ == "__main__":
    main(sys.argv[1:])
