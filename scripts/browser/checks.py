"""What the game must do in a browser."""

import sys

from PIL import ImageChops, ImageStat

from chromium import Game, new_page

LOOKS = 16
PANES = [(480 + 152 * column, 300) for column in range(-2, 3)]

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


def check_looks(address, backend):
    """A picture in each look, of a character behind a pane of each alpha mode."""
    with new_page(backend) as page:
        game, pictures = Game(page, address + "looks/"), []
        for _ in range(LOOKS):
            game.step(1)
            pictures.append(game.picture())
            require_clean(game, backend)
            page.keyboard.press("Space")
    # How much greener than red each pane is: opaque, cut out and kept, cut away, blended, and glass.
    solid, kept, gone, blended, glass = (pixel[1] - pixel[0] for pixel in map(pictures[0].getpixel, PANES))
    require(abs(solid - kept) < 8 and solid > blended + 20 and blended > glass > gone, f"{backend}: the panes show as {solid, kept, gone, blended, glass}")
    print(f"{backend}: draws {LOOKS} looks and every alpha mode.")
    return pictures


def check_loaded_content(address, backend):
    with new_page(backend) as page:
        game = Game(page, address + "dlc/")
        game.step(1)
        before, after = game.picture(), play(game, "Space")
        require_clean(game, backend)
    for who, half in [("troll", (0, 0, 480, 560)), ("ranger", (480, 0, 960, 560))]:
        require(differing(before.crop(half), after.crop(half)) > 0.01, f"{backend}: the {who} plays no loaded clip")
    print(f"{backend}: plays a character and clips from .skin files.")
    return after


def check_macroquad(address):
    with new_page("webgl2") as page:
        game = Game(page, address + "macroquad/")
        picture = play(game, "Space")
        require_clean(game, "webgl")
    # The sky and the grid are grey, and the ranger has orange on him.
    orange = sum(red > blue + 60 for red, _, blue in picture.getdata())
    require(orange > 500, f"macroquad shows {orange} of the ranger's orange pixels")
    print("macroquad: draws the character on WebGL1.")
    return picture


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
    looks = [check_looks(address, backend) for backend in ["webgpu", "webgl2"]]
    for index, pair in enumerate(zip(*looks)):
        require(differing(*pair) < 0.01, f"the two back ends differ in {differing(*pair):.1%} of look {index}")
    pictures = looks[1] + [check_loaded_content(address, backend) for backend in ["webgpu", "webgl2"]] + [check_macroquad(address)]
    for index, picture in enumerate(pictures):
        picture.save(target / f"browser/{index}.png")
    check_message(address)
    time_poses(target)
