"""The action clips: strafes made in place, a jump, a roll, a combo, a death and getting up."""

from functools import cache
from math import pi, sin

import numpy as np
from mathutils import Quaternion, Vector

import rig
from body import build_body
from clips import FPS, Clip, idle, stand, wave
from pose import Pose, spline, turn
from rig import BONES, SIDES, X, Y, Z
from surface import smoothstep

# The part of a strafe's cycle for which a foot is down, as in the walk.
STANCE = 0.6
STRAFE_SPEED = 0.9


def fists():
    pose = Pose()
    for side in SIDES:
        pose.curl(side, 1)
    return pose


def strafe(direction, frames, width, drop, first="Left"):
    """Steps along `direction` on the spot, starting as the `first` foot lands."""
    half = STRAFE_SPEED * frames / FPS * STANCE / 2

    def foot(phase):
        if phase <= STANCE:
            return direction * half * (1 - 2 * phase / STANCE)
        slope = -2 * half / STANCE
        along = spline(phase, ((STANCE, -half), (1, half)), (slope, slope))
        return direction * along + Z * 0.075 * sin(pi * (phase - STANCE) / (1 - STANCE))

    def pose_at(frame):
        phase = frame / frames + (first == "Right") / 2
        pose, sway = fists(), wave(phase, 0.3)
        pose.shifts["Hips"] = Vector((0.015 * sway, 0, -drop + 0.012 * wave(2 * phase, 0.6)))
        pose.turns["Hips"] = turn(5, 0, -1.5 * sway)
        pose.turns["Spine"] = turn(1, 0, 1.5 * sway + 3 * direction.x)
        pose.orient("Head", turn(2))
        for side, sign in SIDES.items():
            pose.hang_arm(side, 9 * sign * direction.y * wave(phase), 19 + 3 * sway * sign, 45)
            step = foot(round(phase + (sign < 0) / 2, 9) % 1)
            pose.plant(side, Vector((sign * width, 0.01, rig.ANKLE.z)) + step, yaw=sign * 4)
        return pose

    return Clip(pose_at, frames)


def shape(drop=0.0, pitch=0.0, bend=0.0, twist=0.0, nod=0.0, left=(), right=(), legs=(0, 5, 0)):
    """A key pose. Arms are `hang_arm`'s angles; legs are the hip's, the knee's and the ankle's."""
    pose = fists()
    pose.shifts["Hips"] = -Z * drop
    pose.turns["Hips"] = turn(pitch, twist * 0.3)
    for name in ("Spine", "Spine1", "Spine2"):
        pose.turns[name] = turn(bend / 3, twist * 0.7 / 3)
    for name in ("Neck", "Head"):
        pose.turns[name] = turn(nod / 2, -twist * 0.4)
    pose.hang_arm("Left", *left)
    pose.hang_arm("Right", *(right or left))
    for side in SIDES:
        for name, degrees in zip(("UpLeg", "Leg", "Foot"), (-legs[0], *legs[1:])):
            pose.turns[side + name] = turn(degrees)
    return pose


def at_ease():
    pose = idle(0)
    pose.curl("Left", 1)
    return pose


def between(frame, keys):
    """A spline through (frame, pose) keys, in which each bone turns the shorter way."""
    pose = Pose()
    for name in BONES:
        turns = [Vector(key.turns[name]) for _, key in keys]
        for i in range(1, len(turns)):
            turns[i] *= 1 if turns[i].dot(turns[i - 1]) >= 0 else -1
        times = [time for time, _ in keys]
        pose.turns[name] = Quaternion(spline(frame, list(zip(times, turns)))).normalized()
        pose.shifts[name] = spline(frame, [(time, key.shifts[name]) for time, key in keys])
    return pose


def standing(pose, ahead=0.0):
    """Puts the feet where the idle has them, `ahead` metres on."""
    pose.shifts["Hips"] += Y * ahead
    stand(pose)
    pose.shifts["Hips"] -= Y * ahead
    return pose


@cache
def skin():
    body = build_body()
    weights = np.array([[each.get(name, 0) for name in BONES] for each in body.weights], float)
    points = np.column_stack([np.array(body.points), np.ones(len(weights))])
    return points, weights / weights.sum(axis=1, keepdims=True)


def on_floor(pose):
    """Raises or lowers the hips until the lowest vertex is on the floor."""
    points, weights = skin()
    heights = points @ np.array([pose.motion(name)[2] for name in BONES]).T
    pose.shifts["Hips"] = pose.shifts["Hips"] - Z * float((heights * weights).sum(axis=1).min())
    return pose


def tumbling(pose, free, ahead):
    """From standing on the idle's feet `ahead` metres on, at 0, to lying on the floor, at 1."""
    if free < 1:
        planted = standing(between(0, ((0, pose), (1, pose))), ahead)
        pose = between(free, ((0, planted), (1, pose)))
    return on_floor(pose) if free > 0 else pose


def moved(pose, ahead):
    pose.shifts["Hips"] = pose.shifts["Hips"] - Y * ahead
    return pose


def jump(frame):
    """A leap of 1.4 m, in the air from frame 9 to frame 26."""
    off, down, length = 9, 26, 1.4
    keys = (
        (0, at_ease()),
        (4, shape(0, 22, 14, nod=-20, left=(-40, 16, 25))),
        (11, shape(0, 8, -4, nod=-4, left=(110, 20, 35))),
        (17, shape(0, 8, 12, nod=-10, left=(80, 38, 50))),
        (25, shape(0, 4, 6, left=(40, 34, 40))),
        (30, shape(0, 22, 16, nod=-18, left=(42, 22, 45))),
        (39, at_ease()),
    )
    pose, air = between(frame, keys), min(max((frame - off) / (down - off), 0), 1)
    launch = 9.81 * (down - off) / 2 / FPS**2
    if frame <= off:
        height = spline(frame, ((0, -0.014), (5, -0.2), (off, -0.045)), (0, launch))
        ahead = spline(frame, ((0, 0), (off, 0.12)), (0, 0.05))
    elif frame < down:
        height = -0.045 + launch * (down - off) * air * (1 - air)
        ahead = spline(frame, ((off, 0.12), (down, length - 0.12)), (0.05, 0.05))
    else:
        height = spline(frame, ((down, -0.045), (30, -0.22), (39, -0.014)), (-launch, 0))
        ahead = spline(frame, ((down, length - 0.12), (33, length), (39, length)), (0.05, 0))
    feet = spline(air, ((0, 0), (1, length)), (0.8, 0.8))
    lift = max(height + 0.045, 0) + 0.3 * sin(pi * air)
    pose.shifts["Hips"] = Vector((0, feet - ahead, height - lift))
    stand(pose)
    pose.shifts["Hips"] = Vector((0, -ahead, height))
    return pose


def roll(frame):
    """A forward roll of 2 m, off the feet from frame 6 to frame 24."""
    length, tuck = 2.0, dict(bend=70, nod=60, left=(55, 26, 110), legs=(115, 130, 5))
    keys = (
        (0, at_ease()),
        (6, shape(0.3, 50, 35, nod=15, left=(100, 22, 45), legs=(95, 95, -35))),
        (10, shape(0.3, 105, 62, nod=55, left=(105, 28, 95), legs=(85, 75, 15))),
        (14, shape(0.3, 190, **tuck)),
        (18, shape(0.3, 270, **tuck)),
        (22, shape(0.45, 345, 55, nod=20, left=(70, 26, 60), legs=(100, 125, -15))),
        (26, shape(0.33, 380, 25, nod=-15, left=(45, 22, 50), legs=(85, 100, -30))),
        (36, at_ease()),
    )
    ahead = spline(frame, ((0, 0), (6, 0.12), (14, 1.1), (24, length - 0.14), (36, length)))
    free = float(smoothstep(4, 9, frame) * smoothstep(26, 21, frame))
    feet = length * (frame > 15) - ahead
    return moved(tumbling(between(frame, keys), free, feet), ahead)


GUARD = (35, 16, 120)


def strike(frames, *keys):
    keys = ((0, at_ease()), *keys, (frames, at_ease()))
    return Clip(lambda frame: stand(between(frame, keys)), frames)


def jab():
    wound = shape(0.05, 2, 4, 14, left=(25, 20, 125), right=GUARD)
    out = shape(0.08, 8, 8, -38, left=(104, 34, 6), right=GUARD)
    return strike(21, (4, wound), (8, out), (11, out))


def swipe():
    wound = shape(0.06, 2, 4, -48, left=GUARD, right=(50, 72, 70))
    out = shape(0.1, 8, 10, 48, left=GUARD, right=(98, 16, 22))
    return strike(24, (5, wound), (10, out), (13, out))


def smash():
    wound = shape(0.03, -4, -14, nod=8, left=(150, 14, 50))
    out = shape(0.17, 18, 24, nod=-22, left=(92, 2, 14))
    return strike(30, (9, wound), (16, out), (19, out))


# How far the hips fall forwards.
FALL = 0.75


def kneeling():
    return shape(0.4, 18, 22, nod=25, left=(25, 18, 30), right=(20, 22, 75), legs=(35, 112, -10))


def prone():
    return shape(0.8, 90, -4, nod=-20, left=(4, 52, 12), right=(-2, 30, 6), legs=(15, 24, 50))


def die(frame):
    keys = (
        (0, at_ease()),
        (5, shape(0.05, -8, -24, nod=-25, left=(30, 48, 50), legs=(8, 28, -12))),
        (17, kneeling()),
        (22, shape(0.45, 38, 20, nod=10, left=(30, 30, 25), right=(15, 35, 105), legs=(22, 80, 10))),
        (31, prone()),
        (36, prone()),
    )
    ahead = spline(frame, ((0, 0), (5, -0.04), (17, 0.2), (31, FALL), (36, FALL)))
    return moved(tumbling(between(frame, keys), float(smoothstep(7, 14, frame)), -ahead), ahead)


def get_up(frame):
    keys = (
        (0, prone()),
        (11, shape(0.6, 74, -12, nod=-25, left=(42, 24, 75), right=(-10, 34, 25), legs=(32, 58, 35))),
        (22, shape(0.5, 48, 22, nod=-15, left=(72, 18, 15), right=(30, 28, 105), legs=(100, 138, 0))),
        (31, shape(0.38, 34, 20, nod=-25, left=(45, 20, 40), right=(30, 22, 60), legs=(100, 110, -35))),
        (45, at_ease()),
    )
    back = spline(frame, ((0, 0), (11, 0.08), (31, 0.45), (45, 0.35)))
    free = float(smoothstep(31, 23, frame))
    return moved(tumbling(between(frame, keys), free, back - 0.35), -back)


MOVES = {
    "back": strafe(Y, 24, 0.125, 0.05),
    "left": strafe(X, 21, 0.22, 0.095),
    "right": strafe(-X, 21, 0.22, 0.095, first="Right"),
    "jump": Clip(jump, 39),
    "roll": Clip(roll, 36),
    "jab": jab(),
    "swipe": swipe(),
    "smash": smash(),
    "die": Clip(die, 36),
    "get_up": Clip(get_up, 45),
}


def timeline():
    """Every move's poses, one move after another. Two frames between them hold their ends."""
    poses = []
    for clip in MOVES.values():
        own = [clip.pose(frame) for frame in range(clip.frames + 1)]
        poses += [poses[-1], own[0], *own] if poses else own
    return poses
