"""From a dropped file to a report, a search and a text, in a real browser."""

import http.server
import io
import re
import shlex
import threading
import zipfile

import polars as pl
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import l1scope
from l1scope.cli.commands import app
from l1scope.support.paths import SAMPLE
from l1scope.workbench.guard import LOOPBACK
from l1scope.workbench.store.index import read_index
from l1scope.workbench.store.runs import FINISHED, Run, runs_in

MARKUP = "</p></script><img src=x onerror=alert(1)>{{ 7*7 }}"
TURKISH = f"Turkish{MARKUP[:18]}"
ESSAYS = (
    pl.read_csv(SAMPLE, infer_schema=False)
    .filter(pl.col("l1").is_in(["German", "Turkish"]))
    .with_columns(
        pl.col("l1").replace({"Turkish": TURKISH}),
        id=pl.col("id") + '"><b>&x=/',
        text=pl.when(pl.int_range(pl.len()) == 0).then(pl.col("text") + MARKUP).otherwise("text"),
    )
    .rename({"l1": "speaks"})
)
DROP = """text => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "my essays.csv"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PATIENCE = 120_000


@pytest.fixture(scope="module")
def page(browser, client):
    """It fails if a page errs, shows a dialog, breaks its policy or asks another site."""
    page, troubles = browser.new_context().new_page(), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", troubles.append)
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda one: "Content Security" in one.text and troubles.append(one.text))
    page.on("request", lambda one: one.url.startswith(client.site) or troubles.append(one.url))
    page.goto(client.access.address(client.access.token))
    page.wait_for_url(f"{client.site}/")
    yield page
    assert troubles == []


@pytest.fixture(scope="module")
def study(page, client):
    page.goto(client.site)
    page.evaluate(DROP, ESSAYS.write_csv())
    assert "no column has a usual name for the label" in page.inner_text(".refusal")
    page.select_option("#label", "speaks")
    page.click("text=Read it again")
    page.click("text=Run a study")
    page.click("summary:text('Options')")
    page.fill("#folds", "3")
    page.click("text=Run the study")
    page.wait_for_selector("#progress")
    page.wait_for_selector("[data-study]")
    [run] = runs_in(client.bench.folder, "study")
    assert page.url.startswith(f"{client.site}/run/{run.name}/")
    return run


def visit(page, client, study, view=""):
    page.goto(f"{client.site}/run/{study.name}/{view}")


def test_the_report_names_its_folder_and_can_be_downloaded(page, client, study):
    visit(page, client, study)
    assert str(study.out) in page.inner_text("#workbench-bar")
    assert "--label speaks --folds 3" in page.inner_text("#workbench-commands")
    with page.expect_download() as download:
        page.click("text=Download (zip)")
    saved = zipfile.ZipFile(download.value.path()).read("results/report.html")
    assert saved == (study.out / "report.html").read_bytes()


def test_a_search_leads_to_a_text_and_survives_reload_and_back(page, client, study):
    visit(page, client, study)
    page.click("#workbench-bar >> text=Search")
    page.fill("[name=query]", "because")
    page.press("[name=query]", "Enter")
    page.click(".chips a:text-is('right')")
    page.wait_for_url(re.compile("sort=right"))
    first = page.locator(".kwic-line").first.inner_text()
    page.reload()
    page.click(".kwic-line")
    assert page.inner_text("#hit").lower() == "because"
    assert "Held out from training" in page.inner_text("#held-out")
    page.go_back()
    assert page.locator(".kwic-line").first.inner_text() == first
    assert page.input_value("[name=query]") == "because"


@pytest.mark.parametrize("show", ["text", "parse", "evidence"])
def test_a_learners_text_stays_text(page, client, study, show):
    page.goto(str(client.ready(f"/run/{study.name}/text", id=ESSAYS["id"][0], show=show).url))
    assert page.inner_text("h1") == ESSAYS["id"][0]
    assert page.locator("main img, main script").count() == 0
    if show != "parse":
        assert page.text_content(".written, .essay") == ESSAYS["text"][0]


def test_the_evidence_is_of_the_model_that_never_saw_the_writer(client, study):
    row = read_index(study, "predictions", system="default").row(0, named=True)
    client.ready(f"/run/{study.name}/text", id=row["id"], show="evidence")
    model = client.bench.fold_model(study, row["id"])
    writers = model.design.corpus.table["writer"]
    assert ESSAYS.filter(id=row["id"])["writer"].item() not in writers[model.split.train]
    for label, probability in model.explain(row["id"]).answer.likeliest:
        assert probability == pytest.approx(row[f"p_{label}"], abs=1e-3)


def test_findings_verbs_and_cells_lead_to_all_their_lines(page, client, study, tmp_path):
    finding = read_index(study, "findings").row(0, named=True)
    uses = read_index(study, "verbs").group_by("variable").agg(pl.sum("count"))["count"].max()
    cell = read_index(study, "confusion", system="default").filter(pl.col("texts") > 0)["texts"][0]
    for view, rows in {"confusions": cell, "findings": finding["count"], "verbs": uses}.items():
        visit(page, client, study, view)
        page.click("main tbody a")
        assert f" of {int(rows):,}." in page.inner_text(".pager")
    [command] = client.commands(client.get(page.url))
    CliRunner().invoke(app, [*shlex.split(command)[1:-1], str(tmp_path / "lines.csv")])
    shown = client.get(page.get_attribute("a.download", "href"))
    assert pl.read_csv(io.BytesIO(shown.content)).equals(pl.read_csv(tmp_path / "lines.csv"))


@pytest.mark.parametrize(
    "opens, leads_to",
    [
        ("#finder-list summary", "lines?view="),
        ("#confusion tbody button", "confusions?"),
        ("#explorer .member", "lines?verb="),
    ],
)
def test_the_report_itself_leads_on(page, client, study, opens, leads_to):
    visit(page, client, study)
    page.click(opens)
    page.click(f".onward[href^='{leads_to}']:visible")
    page.click("#lines .kwic-line, .kept a")
    assert page.inner_text("h1") in ESSAYS["id"]


def test_a_number_in_the_report_opens_that_text(page, client, study):
    visit(page, client, study)
    page.click("#finder-list summary")
    # The fold fills a moment after the click, so a link elsewhere would not stay the first.
    link = page.locator("#finder-list a[href^='text?number']:visible").first
    number = int(link.inner_text().removeprefix("Text "))
    link.click()
    assert page.inner_text("h1") == ESSAYS["id"][number - 1]


def test_a_pasted_text_gets_a_prediction_and_its_caution(page, client, study):
    run = Run.new(client.bench.folder, "train", study.choices, {})
    model = l1scope.train(study.choices.path, run.out, label="speaks", system="structure", folds=2)
    run.end(FINISHED)
    page.goto(f"{client.site}/corpus/{study.choices.key}/predict")
    new = pl.read_csv(SAMPLE).filter(l1="Spanish")["text"][0]
    for text, answer in [(new, model.predict([new]).table["predicted"][0]), ("Hi.", "No answer")]:
        page.fill("#text", text)
        page.click("button:text('Predict')")
        expect(page.locator("#prediction")).to_contain_text(answer, timeout=PATIENCE)
        page.reload()
        assert page.input_value("#text") == text
        assert "no basis for a decision about a person" in page.inner_text(".caveat")


def test_nothing_is_wider_than_a_phone(page, client, study):
    corpus, run = f"/corpus/{study.choices.key}/", f"/run/{study.name}/"
    page.set_viewport_size({"width": 390, "height": 800})
    for address in ("/home", corpus, f"{corpus}search?query=the", f"{run}findings", f"{run}verbs"):
        page.goto(client.site + address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, address
    page.set_viewport_size({"width": 1280, "height": 800})


def test_a_study_opens_after_a_restart_unless_its_texts_changed(serving, client, study):
    with serving(client.bench.folder.path) as again:
        assert f"/run/{study.name}/" in again.get("/").text
        assert "data-study" in again.get(f"/run/{study.name}/").text
        assert again.ready(f"/run/{study.name}/lines", feature="the").status_code == 200
        try:
            ESSAYS.tail(-1).write_csv(study.choices.path)
            lines = again.ready(f"/run/{study.name}/lines", feature="the")
        finally:
            ESSAYS.write_csv(study.choices.path)
        assert "has changed since this study" in again.problem(lines)


def test_a_browser_is_refused_without_the_token_or_under_another_name(browser, client):
    stranger, access = browser.new_page(), client.access
    assert stranger.goto(client.site).status == 403
    # Chromium takes any name under .localhost for this computer.
    renamed = access.address(access.token).replace(LOOPBACK, "other.localhost")
    assert stranger.goto(renamed).status == 403


def test_another_site_in_the_same_browser_is_refused(page, client):
    class OtherSite(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            form = f'<form method="post" action="{client.site}/sample"><button>Go</button></form>'
            self.wfile.write(f'{form}<a href="{client.site}/home">Go</a>'.encode())

    with http.server.ThreadingHTTPServer((LOOPBACK, 0), OtherSite) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        tab = page.context.new_page()
        for control in ("button", "a"):
            tab.goto(f"http://{LOOPBACK}:{other.server_port}/")
            tab.click(control)
            expect(tab.locator("body")).to_contain_text("no requests from other sites")
        other.shutdown()


def test_a_browser_is_told_the_limit_and_gets_no_other_file(page, client):
    page.goto(f"{client.site}/home")
    page.evaluate("document.querySelector('#upload').dataset.megabytes = 0.000001")
    page.evaluate(DROP, "l1,text\n")
    expect(page.locator("#upload-state")).to_contain_text("at most 500 MB")
    assert page.goto(f"{client.site}/static/..%2fguard.py").status == 404
