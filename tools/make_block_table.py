"""Makes blocks.txt and legacy_blocks.txt of src/formats/minecraft from public tables.

    python3 tools/make_block_table.py TABLES src/formats/minecraft

TABLES is a folder with the three files named below; docs/worlds.md says where they come from. Every choice that is
spelled out in this file (kinds, replaced colours, glows, old names) is model-labelled.
"""

import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

COLORS_FILE = "mcaselector_colors_26.3-snapshot-1.json"
BLOCKS_FILE = "mcdata_26.1_blocks.json"
LEGACY_FILE = "mcdata_common_legacy.json"

BLOCKS_HEADER = """\
# Made by tools/make_block_table.py, in byte order. A row is one of:
#   STATE KIND COLOUR [LIGHT GLOW]   colours in sRGB; the light level is the game's, from 1 to 15
#   OLD_NAME = NAME
# A bare name is the block's default state. Another state has a row only where it looks different.
# Colours are from MCA Selector (MIT, (c) Querz); light levels and default states from minecraft-data (MIT,
# PrismarineJS). Kinds, glows and some colours and levels are model-labelled.
"""
LEGACY_HEADER = """\
# Made by tools/make_block_table.py. A row is a block from before 1.13:
#   ID NAME STATE...   the modern state for each data value from 0; the last stands for all that follow
# States are from minecraft-data (MIT, PrismarineJS). Names are model-labelled.
"""

# The first pattern that matches a whole name gives its kind. What is thin or tiny is invisible, as a cube of it would
# bury what it decorates. Snow, crops, fences and lamps stay: they colour the land, hold things up or give light.
KINDS = {
    "water": r"water|bubble_column|kelp(_plant)?|(tall_)?seagrass",
    "glass": r".*glass(_pane)?",
    "ice": r"(frosted_)?ice|slime_block|honey_block",
    "metal": r"(iron|gold|netherite)_block|bell|(waxed_)?(exposed_)?(copper(_block)?|(cut|chiseled)_copper.*)",
    "invisible": r"""barrier|light|structure_void|moving_piston
        |.*_(button|pressure_plate|sign|banner|carpet|trapdoor|skull|chain)|(?!piston).*_head|.*rail|.*lightning_rod
        |lever|ladder|tripwire(_hook)?|redstone_wire|repeater|comparator|cobweb|(.*_)?candle|flower_pot|potted_.*
        |.*_(sapling|propagule|tulip|fungus|eyeblossom|bud|coral|fan)|(brown|red|shelf)_mushroom|amethyst_cluster
        |(short|tall)_(dry_)?grass|(large_)?fern|(dead_|firefly_|rose_)?bush|red_shrub|.*dandelion|poppy|blue_orchid
        |allium|azure_bluet|oxeye_daisy|cornflower|wither_rose|lily_of_the_valley|sunflower|lilac|peony|cactus_flower
        |torchflower(_crop)?|pitcher_(crop|plant)|pink_petals|wildflowers|leaf_litter|lily_pad|spore_blossom|cocoa
        |vine|.*_vines(_plant)?|glow_lichen|sculk_vein|resin_clump|pale_hanging_moss|(hanging|warped|crimson)_roots
        |nether_sprouts|.*(melon|pumpkin|dripleaf)_stem|small_dripleaf|sea_pickle|frogspawn|turtle_egg""",
}

# The source has the colour of a block's top in one of its states, which is not always how the block looks.
COLORS = {
    "podzol": "5b3f18", "mycelium": "6f6265", "wheat": "b9a04a", "farmland": "6b4526", "bookshelf": "755e3b",
    "chest": "9a6d2a", "trapped_chest": "9a6d2a", "redstone_lamp": "5f361e", "tnt": "b6432f", "hay_block": "b8961c",
    "glass": "f4fafa", "glass_pane": "f4fafa", "white_stained_glass": "f0f0f0", "white_stained_glass_pane": "f0f0f0",
    "ice": "b4d2ff", "frosted_ice": "b4d2ff",
}  # fmt: skip
WATER = "8ccff2"  # What is left of white light after four blocks.
BRIGHTEST = 0xF0  # No matt surface reflects everything, and paths between such surfaces would never end.
TINT_BITS = {2: 0, 4: 1}  # From the source's flags to its list of a biome's tints: grass, foliage.

# Pattern: the colour of the light, and the share of a full cube's light that the block gives.
GLOWS = {
    r"soul_(torch|wall_torch|lantern|campfire|fire)": ("6fe3ff", 0.35),
    r"redstone_(wall_)?torch": ("ff3a1e", 0.5),
    r"copper_(wall_)?torch|.*copper_lantern": ("a8f08c", 0.2),
    r"(wall_)?torch|lantern": ("ffc070", 0.2),
    r"fire|campfire|lava_cauldron": ("ff9030", 0.5),
    r".*furnace|smoker": ("ff9030", 0.15),
    r".*redstone_ore": ("ff3a1e", 0.2),
    r"glowstone|redstone_lamp|.*copper_bulb": ("ffd294", 1.0),
    r"jack_o_lantern|shroomlight": ("ffa648", 0.8),
    r"lava": ("ff7814", 0.5),
    r"magma_block": ("ff6a14", 1.0),
    r"sea_lantern|beacon|conduit": ("d2f0ea", 1.0),
    r"end_rod": ("fff0e6", 0.25),
    r"nether_portal|crying_obsidian|respawn_anchor": ("9a30ff", 0.4),
}
FAINTEST_LIGHT = 3  # Fainter blocks are not worth sampling as lights.

# Levels with lit=true, for blocks whose default is unlit. The source has the default state's level alone.
LIT_LEVELS = {
    r".*furnace|smoker": 13, r".*redstone_ore": 9, r"redstone_lamp|(waxed_)?copper_bulb": 15,
    r".*exposed_copper_bulb": 12, r".*weathered_copper_bulb": 8, r".*oxidized_copper_bulb": 4,
}  # fmt: skip
ANCHOR_LEVELS = {1: 3, 2: 7, 3: 11, 4: 15}

RENAMED = {
    "grass": "short_grass", "grass_path": "dirt_path", "chain": "iron_chain", "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
} | {f"{tree}_bark": f"{tree}_wood" for tree in ("oak", "spruce", "birch", "jungle", "acacia", "dark_oak")}  # fmt: skip

# The names of 1.12, where they differ from the modern name of data value 0.
OLD_NAMES = {
    2: "grass", 5: "planks", 6: "sapling", 8: "flowing_water", 10: "flowing_lava", 17: "log", 18: "leaves",
    25: "noteblock", 26: "bed", 27: "golden_rail", 30: "web", 31: "tallgrass", 32: "deadbush", 35: "wool",
    36: "piston_extension", 37: "yellow_flower", 38: "red_flower", 43: "double_stone_slab", 44: "stone_slab",
    45: "brick_block", 50: "torch", 52: "mob_spawner", 62: "lit_furnace", 63: "standing_sign", 64: "wooden_door",
    67: "stone_stairs", 72: "wooden_pressure_plate", 74: "lit_redstone_ore", 75: "unlit_redstone_torch",
    76: "redstone_torch", 78: "snow_layer", 80: "snow", 83: "reeds", 85: "fence", 86: "pumpkin", 90: "portal",
    91: "lit_pumpkin", 93: "unpowered_repeater", 94: "powered_repeater", 95: "stained_glass", 96: "trapdoor",
    97: "monster_egg", 98: "stonebrick", 103: "melon_block", 107: "fence_gate", 111: "waterlily", 112: "nether_brick",
    124: "lit_redstone_lamp", 125: "double_wooden_slab", 126: "wooden_slab", 143: "wooden_button", 144: "skull",
    149: "unpowered_comparator", 150: "powered_comparator", 153: "quartz_ore", 159: "stained_hardened_clay",
    160: "stained_glass_pane", 161: "leaves2", 162: "log2", 165: "slime", 171: "carpet", 172: "hardened_clay",
    175: "double_plant", 176: "standing_banner", 177: "wall_banner", 178: "daylight_detector_inverted",
    181: "double_stone_slab2", 182: "stone_slab2", 204: "purpur_double_slab", 206: "end_bricks", 213: "magma",
    215: "red_nether_brick", 227: "silver_shulker_box", 243: "silver_glazed_terracotta", 251: "concrete",
    252: "concrete_powder",
}  # fmt: skip


@dataclass(frozen=True)
class Look:
    kind: str
    color: str
    light: int = 0


def multiplied(color: str, factors: list[float]) -> str:
    return bytes(round(channel * factor) for channel, factor in zip(bytes.fromhex(color), factors, strict=True)).hex()


def kind_of(name: str) -> str:
    return next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, name, re.VERBOSE)), "opaque")


def color_of(name: str, source: dict[str, Any]) -> str:
    if name in COLORS:
        return COLORS[name]
    # Trunks are seen by their bark, and beds by their blanket.
    for part, whole in (("_log", "_wood"), ("_stem", "_hyphae"), ("_bed", "_wool")):
        if name.endswith(part) and f"minecraft:{name.removesuffix(part)}{whole}" in source["colors"]:
            return color_of(name.removesuffix(part) + whole, source)
    entry = source["colors"][f"minecraft:{name}"]
    if isinstance(entry, dict):
        entry = entry.get("default", entry)
    if isinstance(entry, str):
        return entry
    for bit, index in TINT_BITS.items():
        if entry["properties"] & bit:
            tint = bytes.fromhex(source["tints"]["minecraft:plains"][index])
            return multiplied(entry["color"], [channel / 255 for channel in tint])
    return str(entry["color"])


def default_state(block: dict[str, Any]) -> dict[str, str]:
    """State ids count through the properties as digits do, the last property fastest."""
    state = {}
    number = block["defaultState"] - block["minStateId"]
    for prop in reversed(block["states"]):
        number, digit = divmod(number, prop["num_values"])
        state[prop["name"]] = prop.get("values", ["true", "false"])[digit]
    return state


def looks_of(name: str, look: Look, default: dict[str, str]) -> dict[str, Look]:
    """The default state and each other that looks different."""
    if look.kind == "invisible" and "waterlogged" in default:
        water = Look("water", WATER)
        if default["waterlogged"] == "true":
            return {name: water, f"{name}[waterlogged=false]": look}
        return {name: look, f"{name}[waterlogged=true]": water}
    looks = {name: look}
    if default.get("lit") == "true":
        looks[f"{name}[lit=false]"] = replace(look, light=0)
    for pattern, level in LIT_LEVELS.items():
        if re.fullmatch(pattern, name):
            looks[f"{name}[lit=true]"] = replace(look, light=level)
    if name == "respawn_anchor":
        looks |= {f"{name}[charges={count}]": replace(look, light=level) for count, level in ANCHOR_LEVELS.items()}
    return looks


def block_row(state: str, look: Look) -> str:
    if look.kind == "invisible":
        return f"{state} invisible 000000"
    color = WATER if look.kind == "water" else look.color
    if look.kind == "opaque":
        color = multiplied(color, [BRIGHTEST / max(BRIGHTEST, *bytes.fromhex(color))] * 3)
    if look.light < FAINTEST_LIGHT:
        return f"{state} {look.kind} {color}"
    name = state.partition("[")[0]
    glow, share = next((glow for pattern, glow in GLOWS.items() if re.fullmatch(pattern, name)), (look.color, 1.0))
    return f"{state} {look.kind} {color} {look.light} {multiplied(glow, [share ** (1 / 2.2)] * 3)}"


def block_rows(source: dict[str, Any], blocks: list[dict[str, Any]]) -> list[str]:
    by_name = {block["name"]: block for block in blocks}
    rows = [f"{old} = {new}" for old, new in RENAMED.items()]
    for full_name in source["colors"]:
        name = full_name.removeprefix("minecraft:")
        # The colours are of a newer version, whose new kind of wood behaves as oak does.
        block = by_name.get(name) or by_name.get(name.replace("poplar", "oak"))
        look = Look(kind_of(name), color_of(name, source), block["emitLight"] if block else 0)
        looks = looks_of(name, look, default_state(block) if block else {})
        rows += [block_row(state, state_look) for state, state_look in looks.items()]
    return sorted(rows)


def legacy_rows(legacy: dict[str, str]) -> list[str]:
    rows = []
    for number in sorted({int(key.partition(":")[0]) for key in legacy}):
        known = {data: legacy[f"{number}:{data}"] for data in range(16) if f"{number}:{data}" in legacy}
        # High bits are flags in most blocks, so a missing value is taken as the same without them.
        states = [known.get(data) or known.get(data & 7) or known[min(known)] for data in range(16)]
        # The slab that 1.13 called stone_slab has been smooth_stone_slab since 1.14.
        states = [re.sub(r"^stone_slab", "smooth_stone_slab", state.removeprefix("minecraft:")) for state in states]
        while len(states) > 1 and states[-1] == states[-2]:
            states.pop()
        rows.append(f"{number} {OLD_NAMES.get(number, states[0].partition('[')[0])} {' '.join(states)}")
    return rows


def main() -> None:
    tables, output = map(Path, sys.argv[1:])
    colors, blocks, legacy = (
        json.loads((tables / name).read_text()) for name in (COLORS_FILE, BLOCKS_FILE, LEGACY_FILE)
    )
    (output / "blocks.txt").write_text(BLOCKS_HEADER + "\n".join(block_rows(colors, blocks)) + "\n")
    (output / "legacy_blocks.txt").write_text(LEGACY_HEADER + "\n".join(legacy_rows(legacy["blocks"])) + "\n")


if __name__ == "__main__":
    main()
