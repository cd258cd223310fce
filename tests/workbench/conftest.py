import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from support import ENV, FSTMORPH, require

from fstmorph import load
from fstmorph.search.indexing import index_files

TEXT = """Häusern Häusern Häusern Häusern gesagt gesagt gesagt, Zeitungen Zeitungen.
=1+1 Platz <script>document.title = "x"</script> <img src=x> die kleinen Bahnhäusern
"""


class Server:
    """`fstmorph serve` on a free port."""

    def __init__(self, model, *options, port=0, program=(FSTMORPH,), **process):
        command = [*program, "serve", *map(str, (model, *options, "--port", port))]
        self.process = subprocess.Popen(command, env=ENV, stdout=subprocess.PIPE, encoding="utf-8", **process)
        self.url, self.port = re.search(r"http://127\.0\.0\.1:(\d+)/\S*", self.process.stdout.readline()).group(0, 1)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def index(toy, tmp_path_factory):
    text = tmp_path_factory.mktemp("corpus") / "<b>.txt"
    text.write_text(TEXT + "und " * 120, "utf-8")
    index_files(load(toy), [text], text.with_name("corpus.db"))
    return text.with_name("corpus.db")


@pytest.fixture(scope="session")
def shared_server(toy, index):
    server = Server(toy, "--index", index, "--gold", index.with_name("gold.tsv"))
    yield server
    server.kill()


@pytest.fixture
def gold(index):
    """The shared server's gold file, which does not exist yet."""
    for path in index.parent.glob("gold*"):
        path.unlink()
    return index.with_name("gold.tsv")


@pytest.fixture
def serve():
    """Starts further servers."""
    with ExitStack() as stack:

        def start(*arguments, **options):
            server = Server(*arguments, **options)
            stack.callback(lambda: server.process.poll() is None and server.kill())
            return server

        yield start


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """No script may fail, break the page's policy, or ask another host for anything."""
    context = browser.new_context()
    faults = []
    context.on("weberror", lambda fault: faults.append(fault.error.message))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    context.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert not faults
