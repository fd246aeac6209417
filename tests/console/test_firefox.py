"""One walk through the console in Firefox. Playwright cannot drive a stock Firefox, so Selenium does."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from pipelines.domain.fields import FieldValue
from pipelines.samples.generate import sample_pdf
from tests.support.console import ConsoleSite

ROUTES = [
    {"name": "approver", "when": {"label": "invoice", "fields": {"total": {"above": 10}}}, "to": "approve/"},
    {"to": "sorted/{label}/"},
]
# With no names and no proxy, it reaches only the address that the test gives it.
QUIET = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.unified": False,
}


@pytest.fixture
def firefox(monkeypatch):
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("firefox or geckodriver is not on the PATH")
    for name, value in {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true", "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.preferences.update(QUIET)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 800)
        yield browser


def test_review_find_upload_and_erase(firefox, tmp_path, tiny):
    def shown(selector, text=""):
        script = """return document.readyState === "complete" && [...document.querySelectorAll(arguments[0])]
            .find((node) => node.checkVisibility() && node.textContent.includes(arguments[1]))"""
        return WebDriverWait(firefox, 120, 0.05).until(
            lambda _: firefox.execute_script(script, selector, text)
        )

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    site = ConsoleSite(tmp_path, model=tiny, routes=ROUTES)
    total = FieldValue(value="1.00", sure=False, confidence=0.5, source="ocr", alternatives=["71.00"])
    facts = {"content": sample_pdf("invoice"), "fields": {"total": total}, "fully_read": True}
    first, second = (site.seed(name, label="invoice", **facts) for name in ("1.pdf", "2.pdf"))
    with site.console_alone(), site.http:
        firefox.get(f"{site.url}/review")
        shown(".card[data-ready=seen]", "1.pdf")
        press("z", Keys.ARROW_RIGHT, "z", Keys.ENTER, Keys.ARROW_DOWN, Keys.ENTER)
        shown(".card[data-ready=seen]", "2.pdf")
        press("f")
        ActionChains(firefox).click(shown(".word")).perform()
        shown(".field.given")
        press(Keys.ESCAPE, "f", "5", "\t")
        shown("button[data-label=invoice]").click()
        shown("#done", "Nothing to review")
        records = [site.document(scan)["record"] for scan in (first, second)]
        assert [(r["rule"], r["fields"]["total"]["value"]) for r in records] == [
            ("approver", "71.00"),
            ("route 2", "5.00"),
        ]

        firefox.get(f"{site.url}/documents")
        shown("#field-filter input").send_keys("much", Keys.ENTER)
        shown("#why-refused", "Type one amount")
        press(Keys.BACKSPACE * 4, "71", Keys.ENTER)
        shown("h2", "1 document")
        shown(".hit a").click()
        shown("#timeline", "Changed total from 1.00 to 71.00")
        site.pretend_delivered()
        shown("#erase").click()
        shown("[value=erase]").click()
        shown("main", "No copy is left")

        firefox.get(f"{site.url}/upload")
        (tmp_path / "new.pdf").write_bytes(sample_pdf("memo"))
        firefox.find_element("id", "files").send_keys(str(tmp_path / "new.pdf"))
        shown(".upload", "In the inbox")
