import json
import os
import re
import subprocess
from html import escape, unescape

import pytest
from exports import HOSTILE, catalog_pages, program, proof_of, worded

from derive.render import html

# The page allows no script of its own, so it is looked at from a page that frames it.
PROBE = """<!DOCTYPE html><pre id="found"></pre>
<iframe src="proof.html" style="width:360px;height:600px;color-scheme:light"></iframe>
<iframe src="proof.html" style="width:900px;height:600px;color-scheme:dark"></iframe>
<script>
onload = () => {
  const [phone, desk] = [frames[0].document, frames[1].document];
  const all = (page, selector) => [...page.querySelectorAll(selector)];
  const paper = page => page.defaultView.getComputedStyle(page.body).backgroundColor;
  const [above, below] = [...phone.querySelector("mfrac").children].map(
    part => part.getBoundingClientRect());
  const details = phone.querySelector("details"), closed = details.offsetHeight;
  details.querySelector("summary").click();
  found.textContent = JSON.stringify({
    overflow: phone.documentElement.scrollWidth - phone.documentElement.clientWidth,
    cut: all(desk, ".formula").filter(f => f.scrollWidth > f.clientWidth + 2).length,
    papers: [paper(phone), paper(desk)],
    stacked: above.bottom <= below.top,
    opens: details.offsetHeight > closed,
    conditions: details.innerText,
    links: all(phone, "a").length,
    dangling: all(phone, "a").filter(a => !phone.getElementById(a.hash.slice(1))).length,
    scripts: phone.scripts.length,
    fetched: frames[0].performance.getEntriesByType("resource").length,
    titles: all(phone, "h1").map(title => title.textContent),
  });
};
</script>
"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    pages = catalog_pages("en") + proof_of("softmax", classes=12).pages("ko")
    (folder / "proof.html").write_text(html.document(pages + worded(HOSTILE).pages("en")), "utf-8")
    (folder / "probe.html").write_text(PROBE, "utf-8")
    command = [program("chromium"), *FLAGS.split(), f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command.append((folder / "probe.html").as_uri())
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    return json.loads(unescape(re.search(r'<pre id="found">(.*?)</pre>', done.stdout)[1]))


def test_the_page_fits_a_phone_and_no_formula_scrolls_on_a_desk(seen):
    assert (seen["overflow"], seen["cut"]) == (0, 0)


def test_the_page_is_light_or_dark_as_asked(seen):
    assert seen["papers"] == ["rgb(255, 254, 251)", "rgb(22, 24, 28)"]


def test_the_browser_sets_fractions(seen):
    assert seen["stacked"]


def test_a_step_opens_to_show_its_conditions(seen):
    assert seen["opens"] and "The denominator is not 0" in seen["conditions"]


def test_steps_link_to_the_lines_that_they_use(seen):
    assert seen["links"] > 100 and seen["dangling"] == 0


def test_nothing_is_fetched_or_run(seen):
    assert (seen["fetched"], seen["scripts"], seen["titles"][-1]) == (0, 0, HOSTILE)


def test_the_file_names_nothing_outside_itself():
    page = proof_of("softmax").to_html(lang="ko")
    assert '<html lang="ko">' in page
    assert not re.search(r'http[s:]|src=|url\(|@import|href="[^#]', page)


def test_markup_in_a_title_is_escaped():
    assert worded(HOSTILE).to_html().count(escape(HOSTILE)) == 3
