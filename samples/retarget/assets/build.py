"""Writes troll.glb and strider.glb beside this file. It needs only Python."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True

from glb import Character, add


def troll():
    """Short legs and long arms, in a T-pose, with Unreal's names and twist joints. Each bone's X axis runs along it."""
    c = Character({"skin": (0.2, 0.36, 0.12), "leather": (0.16, 0.07, 0.03), "ivory": (0.85, 0.8, 0.6), "eye": (0.9, 0.35, 0.02)})
    c.joint("root", None, [0, 0, 0])
    parent = "root"
    trunk = [("pelvis", 0.53, 0), ("spine_01", 0.62, 0), ("spine_02", 0.72, 0), ("spine_03", 0.82, 0), ("spine_04", 0.92, 0), ("neck_01", 1.06, 0.03), ("head", 1.11, 0.07)]
    for name, y, z in trunk:
        c.joint(name, parent, [0, y, z], [0, 1, 0])
        parent = name
    c.tube("leather", [([0, 0.44, 0], (0.17, 0.12), "pelvis"), ([0, 0.52, 0], (0.25, 0.19), "pelvis"), ([0, 0.63, 0.01], (0.255, 0.21), "pelvis spine_01")])
    c.tube("skin", [
        ([0, 0.6, 0.01], (0.24, 0.2), "pelvis spine_01"), ([0, 0.72, 0.02], (0.26, 0.22), "spine_01 spine_02"), ([0, 0.82, 0.01], (0.27, 0.21), "spine_02 spine_03"),
        ([0, 0.95, 0], (0.3, 0.2), "spine_04"), ([0, 1.06, 0], (0.24, 0.15), "spine_04"), ([0, 1.13, 0.02], (0.09, 0.09), "neck_01"),
    ])
    c.ball("skin", [0, 1.21, 0.1], (0.13, 0.13, 0.13), "head")
    c.ball("skin", [0, 1.13, 0.16], (0.14, 0.06, 0.11), "head")
    c.ball("skin", [0, 1.21, 0.24], (0.035, 0.04, 0.04), "head")
    for side, s in (("l", 1), ("r", -1)):
        clavicle, upper, lower, twist, hand, thigh, calf, foot, ball = (
            f"{name}_{side}" for name in "clavicle upperarm lowerarm lowerarm_twist_01 hand thigh calf foot ball".split()
        )
        arm = lambda x, y=0, z=0: [s * x, 1 + y, z]
        for name, parent, x in [(clavicle, "spine_04", 0.06), (upper, clavicle, 0.31), (lower, upper, 0.6), (twist, lower, 0.8), (hand, lower, 0.9)]:
            c.joint(name, parent, arm(x), [s, 0, 0])
        c.tube("skin", [
            (arm(0.2), (0.08, 0.09), clavicle), (arm(0.31), (0.115, 0.12), f"{clavicle} {upper}"), (arm(0.45), (0.1, 0.095), upper), (arm(0.6), (0.07, 0.075), f"{upper} {lower}"),
            (arm(0.7), (0.09, 0.1), lower), (arm(0.8), (0.07, 0.085), twist), (arm(0.9), (0.05, 0.07), f"{twist} {hand}"), (arm(0.97), (0.05, 0.095), hand), (arm(1.03), (0.04, 0.09), hand),
        ])
        c.tube("leather", [(arm(0.79), (0.08, 0.095), twist), (arm(0.87), (0.068, 0.085), twist)])
        fingers = [("thumb", arm(0.94, -0.02, 0.07), [s * 0.035, -0.02, 0.05])]
        fingers += [(name, arm(1.02, 0, z), [s * 0.065, 0, 0]) for name, z in (("index", 0.058), ("middle", 0), ("pinky", -0.058))]
        for name, at, step in fingers:
            first, second = f"{name}_01_{side}", f"{name}_02_{side}"
            c.joint(first, hand, at, step)
            c.joint(second, first, add(at, step), step)
            c.tube("skin", [(at, (0.03, 0.03), f"{hand} {first}"), (add(at, step), (0.03, 0.028), f"{first} {second}"), (add(at, step, 2), (0.02, 0.02), second)])
        leg = lambda y, z=0: [s * 0.14, y, z]
        for name, parent, at in [(thigh, "pelvis", leg(0.51)), (calf, thigh, leg(0.29, 0.01)), (foot, calf, leg(0.09)), (ball, foot, leg(0.03, 0.12))]:
            c.joint(name, parent, at, [0, -1, 0])
        c.tube("leather", [(leg(0.55), (0.1, 0.12), f"pelvis {thigh}"), (leg(0.42), (0.115, 0.125), thigh), (leg(0.33), (0.1, 0.105), thigh)])
        c.tube("skin", [(leg(0.36), (0.08, 0.085), thigh), (leg(0.29, 0.01), (0.08, 0.085), f"{thigh} {calf}"), (leg(0.2), (0.085, 0.09), calf), (leg(0.08), (0.06, 0.065), f"{calf} {foot}")])
        c.tube("skin", [(leg(0.04, -0.07), (0.05, 0.04), foot), (leg(0.055, 0), (0.075, 0.055), foot), (leg(0.035, 0.12), (0.09, 0.035), f"{foot} {ball}"), (leg(0.025, 0.19), (0.075, 0.025), ball)])
        c.ball("eye", [s * 0.055, 1.255, 0.205], (0.022, 0.018, 0.02), "head")
        c.tube("ivory", [([s * 0.08, 1.14, 0.24], (0.02, 0.02), "head"), ([s * 0.1, 1.23, 0.27], (0.004, 0.004), "head")])
        c.tube("skin", [([s * 0.11, 1.23, 0.07], (0.04, 0.02), "head"), ([s * 0.25, 1.3, 0.03], (0.005, 0.005), "head")])
    return c


def strider():
    """Long legs and a short trunk, with its arms hanging and bent. Its joints are numbered, and it has no collarbones or fingers."""
    c = Character({"shell": (0.75, 0.42, 0.06), "frame": (0.05, 0.055, 0.07), "lens": (0.1, 0.75, 0.9)})
    c.joint("j00", None, [0, 1.38, 0])
    c.joint("j01", "j00", [0, 1.52, 0])
    c.joint("j02", "j01", [0, 1.9, 0])
    c.joint("j03", "j02", [0, 2.08, 0.02])
    c.ball("shell", [0, 1.39, 0], (0.12, 0.09, 0.09), "j00")
    c.tube("frame", [([0, 1.42, 0], (0.04, 0.04), "j00"), ([0, 1.6, 0], (0.04, 0.04), "j01")])
    c.tube("shell", [([0, 1.56, 0], (0.07, 0.06), "j01"), ([0, 1.74, 0.01], (0.15, 0.11), "j01"), ([0, 1.86, 0], (0.16, 0.1), "j01"), ([0, 1.91, 0], (0.09, 0.06), "j01")])
    c.tube("frame", [([0, 1.88, 0], (0.025, 0.025), "j02"), ([0, 2.1, 0.02], (0.022, 0.022), "j02")])
    c.tube("shell", [([0, 2.15, z], (r, r * 0.85), "j03") for z, r in ((-0.12, 0.04), (-0.04, 0.085), (0.1, 0.09), (0.17, 0.075))])
    c.tube("lens", [([0, 2.15, 0.16], (0.055, 0.05), "j03"), ([0, 2.15, 0.19], (0.04, 0.035), "j03")])
    for first, s in ((4, 1), (11, -1)):
        upper, lower, hand, thigh, shin, foot, toes = (f"j{first + index:02}" for index in range(7))
        places = [[0.21, 1.83, 0], [0.26, 1.49, -0.02], [0.29, 1.19, 0.12], [0.11, 1.36, 0], [0.11, 0.8, 0.03], [0.11, 0.1, 0], [0.11, 0.025, 0.13]]
        names, parents = (upper, lower, hand, thigh, shin, foot, toes), ("j01", upper, lower, "j00", thigh, shin, foot)
        for name, parent, (x, y, z) in zip(names, parents, places):
            c.joint(name, parent, [s * x, y, z])
        for top, bottom, radius in ((upper, lower, 0.04), (lower, hand, 0.036), (thigh, shin, 0.06), (shin, foot, 0.048)):
            along = lambda share: add(c.at[top], add(c.at[bottom], c.at[top], -1), share)
            c.ball("frame", c.at[top], [radius * 1.1] * 3, top)
            c.tube("frame", [(along(0), (0.018, 0.018), top), (along(1), (0.018, 0.018), top)])
            c.tube("shell", [(along(share), (radius * r * 0.85, radius * r * 1.15), top) for share, r in ((0.13, 0.8), (0.3, 1), (0.85, 0.6))])
        c.tube("shell", [(add(c.at[hand], [s * 0.1, -0.9, 0.42], far), (0.016, wide), hand) for far, wide in ((0, 0.02), (0.06, 0.045), (0.16, 0.03))])
        c.ball("frame", c.at[foot], [0.035] * 3, foot)
        c.tube("shell", [([s * 0.11, y, z], (0.05, y), foot) for y, z in ((0.025, -0.07), (0.045, 0), (0.025, 0.13))])
        c.tube("frame", [([s * 0.11, y, z], (0.048, y), toes) for y, z in ((0.025, 0.13), (0.012, 0.21))])
    return c


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    troll().write(here / "troll.glb", [[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    # It faces +X.
    strider().write(here / "strider.glb", [[0, 0, -1], [0, 1, 0], [1, 0, 0]])
