"""The game's page in headless Chromium, with a clock that the caller steps."""

import contextlib
import io
import shutil

from PIL import Image
from playwright.sync_api import sync_playwright

# SwiftShader stands in for a GPU.
FLAGS = {
    "webgpu": ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader",
               "--use-webgpu-adapter=swiftshader", "--use-angle=swiftshader"],
    "webgl2": ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    "none": ["--disable-3d-apis"],
}

# Notes which context the page gets, and holds its frames back, so that pictures can be compared.
PROBE = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const context = getContext.call(this, kind, ...rest);
    if (context) window.backend = kind;
    return context;
};
const [request, waiting] = [requestAnimationFrame.bind(window), new Map()];
let [now, lastId] = [0, 0];
performance.now = () => now;
window.requestAnimationFrame = (callback) => (waiting.set(++lastId, callback), lastId);
window.cancelAnimationFrame = (id) => waiting.delete(id);
window.isWaiting = () => waiting.size > 0;
window.stepFrame = (milliseconds) => new Promise((done) => request(() => {
    now += milliseconds;
    const callbacks = [...waiting.values()];
    waiting.clear();
    callbacks.forEach((callback) => callback(now));
    request(done);
}));
"""


@contextlib.contextmanager
def new_page(backend):
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS[backend])
        page = browser.new_page(viewport={"width": 960, "height": 600})
        page.set_default_timeout(180_000)
        yield page
        browser.close()


class Game:
    def __init__(self, page, address):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self.note)
        page.add_init_script(PROBE)
        page.goto(address)
        page.wait_for_function("isWaiting() || document.querySelector('[role=alert]')", polling=100)

    def note(self, message):
        # Chromium reports what WebGPU and WebGL refuse as warnings.
        is_refusal = "invalid" in message.text.lower() or "error" in message.text.lower()
        if message.type == "error" or (message.type == "warning" and is_refusal):
            self.errors.append(message.text)

    def backend(self):
        return self.page.evaluate("window.backend")

    def alert(self):
        return " ".join(self.page.get_by_role("alert").all_text_contents())

    def step(self, frames):
        for _ in range(frames):
            self.page.evaluate("stepFrame(50)")

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
