"""Serves the site that scripts/web built, or opens it in headless Chromium."""

import argparse
import functools
import gzip
import http.server
import pathlib
import sys
import threading

TARGET = pathlib.Path(__file__).resolve().parents[2] / "target"
SITE = TARGET / "site"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def server(port):
    handler = functools.partial(QuietHandler, directory=SITE)
    try:
        return http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        sys.exit(f"cannot serve on port {port}: {error.strerror}; --port chooses another")


def print_size():
    files = [file.read_bytes() for file in SITE.iterdir() if file.is_file()]
    whole, packed = sum(map(len, files)), sum(len(gzip.compress(file)) for file in files)
    print(f"The download is {whole / 1e6:.2f} MB, or {packed / 1e6:.2f} MB with gzip.")


def main():
    parser = argparse.ArgumentParser(prog="scripts/web", description="Builds the game sample for the browser, and serves it.")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--screenshot", metavar="FILE.png", help="save a picture from headless Chromium, and end")
    modes.add_argument("--check", action="store_true", help="test both back ends in headless Chromium, and time a pose")
    parser.add_argument("--backend", choices=["webgpu", "webgl2"], default="webgpu", help="for --screenshot")
    parser.add_argument("--port", type=int, default=8000, help="to serve on")
    parser.add_argument("--print-mode", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    mode = "check" if options.check else "screenshot" if options.screenshot else "serve"
    if options.print_mode:
        return print(mode)

    print_size()
    site = server(options.port if mode == "serve" else 0)
    address = f"http://127.0.0.1:{site.server_port}/"
    if mode == "serve":
        print(f"Open {address} to play. Ctrl-C ends this.", flush=True)
        try:
            return site.serve_forever()
        except KeyboardInterrupt:
            return

    import checks

    threading.Thread(target=site.serve_forever, daemon=True).start()
    if mode == "screenshot":
        checks.screenshot(address, options.backend, options.screenshot)
    else:
        checks.run_all(address, TARGET)


main()
