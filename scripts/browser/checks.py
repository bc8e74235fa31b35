"""What the game must do in a browser."""

import sys

from PIL import ImageChops, ImageStat

from chromium import Game, new_page

# The least of 15 runs, each build in turn.
TIME_POSES = """async (files) => {
    const load = async (bytes) => (await WebAssembly.instantiate(new Uint8Array(bytes))).instance.exports.pose;
    const [builds, count] = [await Promise.all(files.map(load)), 20000];
    const results = builds.map(() => ({ nanoseconds: Infinity }));
    for (let run = 0; run < 15; run++) builds.forEach((pose, index) => {
        const start = performance.now();
        results[index].height = pose(count) / count;
        results[index].nanoseconds = Math.min(results[index].nanoseconds, (performance.now() - start) * 1e6 / count);
    });
    return results;
}"""


def require(holds, fault):
    if not holds:
        sys.exit(f"error: {fault}")


def play(game, key):
    """The picture a quarter of a second after a key."""
    game.step(2)
    game.page.keyboard.press(key)
    game.step(5)
    return game.picture()


def require_clean(game, backend):
    require(not game.errors, f"{backend}: the console shows\n" + "\n".join(game.errors[:5]))
    require(not game.alert(), f"{backend}: {game.alert()}")
    require(game.backend() == backend, f"the page drew with {game.backend()}, not {backend}")


def screenshot(address, backend, file):
    with new_page(backend) as page:
        game = Game(page, address)
        picture = play(game, "Space")
        require_clean(game, backend)
    picture.save(file)
    print(f"Wrote {file}, drawn with {backend}.")


def differing(first, second):
    """The share of pixels that differ plainly."""
    difference = ImageChops.difference(first, second).convert("L")
    return ImageStat.Stat(difference.point(lambda level: level > 24)).mean[0]


def check_backend(address, backend):
    pictures = {}
    for key in ["Space", "r", "x"]:
        with new_page(backend) as page:
            game = Game(page, address)
            pictures[key] = play(game, key)
            page.set_viewport_size({"width": 500, "height": 700})
            game.step(3)
            size = page.evaluate("['width', 'height'].map((side) => document.querySelector('canvas')[side])")
            require_clean(game, backend)
            require(size == [500, 700], f"{backend}: the canvas is {size} in a window of 500 by 700")
    for key in ["Space", "r"]:
        require(differing(pictures[key], pictures["x"]) > 0.003, f"{backend}: the key {key} changed nothing")
    print(f"{backend}: draws, takes keys and resizes, with no error in the console.")
    return pictures["Space"]


def check_message(address):
    with new_page("none") as page:
        game = Game(page, address)
        require("neither WebGPU nor WebGL2" in game.alert(), f"with no back end, the page says {game.alert()!r}")
        print(f"With neither: {game.alert()}")


def time_poses(target):
    with new_page("none") as page:
        files = [list((target / f"pose-{build}.wasm").read_bytes()) for build in ["simd", "scalar"]]
        simd, scalar = page.evaluate(TIME_POSES, files)
    require(abs(simd["height"] - scalar["height"]) < 1e-5, f"SIMD and scalar poses differ: {simd}, {scalar}")
    ratio = scalar["nanoseconds"] / simd["nanoseconds"]
    print(f"A pose takes {simd['nanoseconds']:.0f} ns with SIMD, {ratio:.1f} times as fast as without.")


def run_all(address, target):
    share = differing(*(check_backend(address, backend) for backend in ["webgpu", "webgl2"]))
    print(f"The two back ends' pictures differ in {share:.2%} of their pixels.")
    require(share < 0.002, "the two back ends draw different pictures")
    check_message(address)
    time_poses(target)
