"""How long a modelled slow phone takes from opening `/play` to being in the queue, and what it downloads.

Run as `python -m bench.opening --against COMMIT`, on Linux with Chromium. The CPU is slowed four times and the link has
20 Mbit/s. The trees take turns, and each figure is the median of the rounds. Browsers ask for Brotli over HTTPS and
from their own computer, so the bytes for HTTPS are those of a visit to 127.0.0.1.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, redirect_stdout

from bench.against import add_against, environment_of, trees
from tests.rigs.browser import launch_chromium, new_device, origin_of
from tests.rigs.processes import ServerProcess

LINK = {"offline": False, "latency": 20, "downloadThroughput": 2_500_000, "uploadThroughput": 2_500_000}
COLUMNS = "first visit, ms", "return visit, ms", "bytes, HTTP", "bytes, HTTPS"
# The page notes the moment itself. Looking at it from outside would come late, and would take its CPU.
NOTE_QUEUED = """new MutationObserver((_, observer) => {
    if (!document.querySelector(".app")?.textContent.includes("Looking for an opponent")) return;
    observer.disconnect();
    requestAnimationFrame(() => console.log("queued", performance.now()));
}).observe(document, { childList: true, subtree: true, characterData: true })"""
STAY_MS = 3000
"""A visitor stays at least this long, in which the browser finishes keeping what it has."""


def visit(device, origin, *, slowed=True):
    """The ms until the player is queued, and the bytes that came."""
    page, sizes = device.new_page(), []
    tools = device.new_cdp_session(page)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    # Keeping each body for the developer's tools would cost the page time that no player's does.
    tools.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
    if slowed:
        tools.send("Network.emulateNetworkConditions", LINK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.add_init_script(NOTE_QUEUED)
    with page.expect_console_message(lambda message: message.text.startswith("queued"), timeout=60_000) as queued:
        page.goto(f"{origin}/play?game=groove", wait_until="commit")
    queued_ms, received = float(queued.value.text.split()[1]), sum(sizes)
    page.get_by_role("button", name="Leave the queue").click()
    page.wait_for_timeout(STAY_MS)
    page.close()
    return queued_ms, received


def round_on(chromium, server):
    with new_device(chromium) as device:
        (first_ms, plain), (again_ms, _) = visit(device, origin_of(server)), visit(device, origin_of(server))
    with new_device(chromium) as device:
        _, secure = visit(device, f"http://127.0.0.1:{server.port}", slowed=False)
    return first_ms, again_ms, plain, secure


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5)
    add_against(parser)
    options = parser.parse_args()
    with trees(options.against) as found, redirect_stdout(None), ExitStack() as stack:
        servers = []
        for tree in found.values():
            subprocess.check_call([sys.executable, "-c", "from bundler import bundle; bundle.build()"], cwd=tree)
            folder, environment = stack.enter_context(tempfile.TemporaryDirectory()), environment_of(tree)
            servers.append(stack.enter_context(ServerProcess("--data-dir", folder, env=environment)))
        chromium = stack.enter_context(launch_chromium(optimising=True))
        rounds = [[round_on(chromium, server) for server in servers] for _ in range(options.rounds)]
    medians = [[*map(statistics.median, zip(*turns, strict=True))] for turns in zip(*rounds, strict=True)]
    print(f"{'':10}", *(f"{column:>17}" for column in COLUMNS))
    for name, figures in zip(found, medians, strict=True):
        print(f"{name:10}", *(f"{figure:17,.0f}" for figure in figures))
    if options.against:
        print(f"{'share':10}", *(f"{ours / theirs:17.2f}" for ours, theirs in zip(*medians, strict=True)))


if __name__ == "__main__":
    main()
