"""The Sphinx extension that makes the built book self-contained and live."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from .. import __version__
from ..display.notebook import BOOK_BUILD
from . import assets, cells, computed, embed, figure_pages, maths, notebooks, prose, reference

# Python takes longer to start than anything else on a page, so it is set going first.
EARLY_START = """if (location.protocol != "file:") {
  const worker = new Worker(URL, { type: "module" }), events = [];
  worker.onmessage = worker.onerror = (event) => events.push(event);
  window.lfdrEarly = { worker, events };
}"""


def _prepare(app: Sphinx, config: Config) -> None:
    assets.build()
    config.lfdr_library = assets.library_digest()
    config.html_theme_options["extra_footer"] = (
        f"Version {__version__}. The text is under CC BY 4.0, and the code under the MIT licence."
    )
    # Kernels inherit these, so that chapters run this very copy of the library.
    os.environ[BOOK_BUILD] = "1"
    paths = [str(assets.PROJECT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def _copy_assets(app: Sphinx) -> None:
    target = Path(app.outdir, "_static", "lfdr")
    if assets.stamp(target) == app.config.lfdr_library:
        return
    shutil.rmtree(target, ignore_errors=True)  # the stills in it are stale too
    places = {"bundles": "", "library": "", "katex": "katex", "runtime": assets.runtime_folder()}
    for source, place in places.items():
        ignore = shutil.ignore_patterns(".*", "*widget.*", "build-*")
        shutil.copytree(assets.ASSETS / source, target / place, ignore=ignore, dirs_exist_ok=True)
    shutil.copytree(assets.PACKAGE / "data" / "files", target / "data")
    (target / assets.STAMP).write_text(app.config.lfdr_library)


def _link_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    # Thebe is off, but its scripts would still load and log an error.
    for kind in "script_files", "css_files":
        context[kind][:] = [
            item
            for item in context[kind]
            if "thebe" not in f"{item.filename}{item.attributes.get('body')}".lower()
        ]
    app.add_css_file("lfdr/katex/katex.min.css")
    app.add_css_file("lfdr/page.css")
    app.add_js_file("book.js", loading_method="defer")
    if 'class="lfdr-figure' in context.get("body", ""):
        data = embed.script_attributes(app)
        app.add_js_file("lfdr/page.js", priority=0, loading_method="defer", **data)
        if "data-figure=" in context["body"]:
            url = context["pathto"]("_static/lfdr/", 1) + data["data-worker"]
            app.add_js_file(None, priority=0, body=EARLY_START.replace("URL", json.dumps(url)))


def _drop_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme has its icons as a font too, so this 1.5 MB script would only slow every page."""
    for script in Path(app.outdir).glob("_static/scripts/fontawesome.js"):
        script.write_text("")


def setup(app: Sphinx) -> dict[str, Any]:
    # A change in this value makes Sphinx run every chapter again.
    app.add_config_value("lfdr_library", "", "env")
    app.connect("config-inited", _prepare)
    app.connect("builder-inited", _copy_assets)
    app.connect("doctree-resolved", embed.fill_placeholders)
    app.connect("doctree-resolved", cells.make_editable)
    app.connect("build-finished", prose.close)
    app.connect("build-finished", _drop_icon_script)
    app.connect("html-page-context", _link_assets, priority=900)
    computed.setup(app)
    maths.setup(app)
    reference.setup(app)
    notebooks.setup(app)
    figure_pages.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": False}
