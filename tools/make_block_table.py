"""Makes blocks.txt, legacy_blocks.txt and biomes.txt of src/formats/minecraft from public tables.

    python3 tools/make_block_table.py TABLES src/formats/minecraft

TABLES is a folder with the files named below; docs/worlds.md says where they come from. Every choice that is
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
BIOMES_FILE = "mcdata_26.1_biomes.json"
BIOME_IDS_FILE = "mcaselector_biome_name_to_id.json"

BLOCKS_HEADER = """\
# Made by tools/make_block_table.py, in byte order. A row is one of:
#   STATE KIND COLOUR DEFAULTS [LIGHT GLOW]   colours in sRGB; the light level is the game's, from 1 to 15
#   OLD_NAME = NAME
# A bare name is the block's default state. Another state has a row only where its light is different.
# Colours are from MCA Selector (MIT, (c) Querz); light levels and default states from minecraft-data (MIT,
# PrismarineJS). Kinds, glows and some colours and levels are model-labelled.
"""
LEGACY_HEADER = """\
# Made by tools/make_block_table.py. A row is a block from before 1.13:
#   ID NAME STATE...   the modern state for each data value from 0; the last stands for all that follow
# States are from minecraft-data (MIT, PrismarineJS). Names are model-labelled.
"""
BIOMES_HEADER = """\
# Made by tools/make_block_table.py, in byte order. A row is a biome:
#   NAME GRASS FOLIAGE DRY_FOLIAGE WATER TEMPERATURE DOWNFALL ID...
# A downfall of -1 marks one whose colours ignore a pack's colour maps. The ids are those from before 1.18.
# Colours and ids are from MCA Selector (MIT, (c) Querz), temperatures from minecraft-data (MIT, PrismarineJS).
# Downfalls, and the present biome that stands for an old one, are model-labelled.
"""

# The first pattern that matches a whole name gives its kind. What is "thin" is left out where blocks are drawn as
# cubes, as a cube of it would bury what it decorates. A "lamp" glows all over, and other lights where they are bright.
KINDS = {
    "water": r"water|bubble_column|kelp(_plant)?|(tall_)?seagrass",
    "glass": r".*glass(_pane)?",
    "ice": r"(frosted_)?ice|slime_block|honey_block",
    "metal": r"(iron|gold|netherite)_block|bell|(waxed_)?(exposed_)?(copper(_block)?|(cut|chiseled)_copper.*)",
    "lamp": r"glowstone|sea_lantern|shroomlight|lava|.*_froglight|nether_portal|end_(portal|gateway)|glow_lichen",
    "invisible": r"barrier|light|structure_void|moving_piston",
    "thin": r""".*_(button|pressure_plate|sign|banner|carpet|trapdoor|skull|chain)|(?!piston).*_head|.*rail
        |.*lightning_rod|lever|ladder|tripwire(_hook)?|redstone_wire|repeater|comparator|cobweb|(.*_)?candle|flower_pot|potted_.*
        |.*_(sapling|propagule|tulip|fungus|eyeblossom|bud|coral|fan)|(brown|red|shelf)_mushroom|amethyst_cluster
        |(short|tall)_(dry_)?grass|(large_)?fern|(dead_|firefly_|rose_)?bush|red_shrub|.*dandelion|poppy|blue_orchid
        |allium|azure_bluet|oxeye_daisy|cornflower|wither_rose|lily_of_the_valley|sunflower|lilac|peony|cactus_flower
        |torchflower(_crop)?|pitcher_(crop|plant)|pink_petals|wildflowers|leaf_litter|lily_pad|spore_blossom|cocoa
        |vine|.*_vines(_plant)?|sculk_vein|resin_clump|pale_hanging_moss|(hanging|warped|crimson)_roots
        |nether_sprouts|.*(melon|pumpkin|dripleaf)_stem|small_dripleaf|sea_pickle|frogspawn|turtle_egg""",
}

# The source has the colour of a block's top in one of its states, which is not always how the block looks.
COLORS = {
    "podzol": "5b3f18", "mycelium": "6f6265", "wheat": "b9a04a", "farmland": "6b4526", "bookshelf": "755e3b",
    "chest": "9a6d2a", "trapped_chest": "9a6d2a", "redstone_lamp": "5f361e", "tnt": "b6432f", "hay_block": "b8961c",
    "glass": "f4fafa", "glass_pane": "f4fafa", "white_stained_glass": "f0f0f0", "white_stained_glass_pane": "f0f0f0",
    "ice": "b4d2ff", "frosted_ice": "b4d2ff", "lava": "e8700c", "water_cauldron": "3f76e4",
    "powder_snow_cauldron": "f0f0f0", "cauldron": "3f76e4", "ladder": "8a6d3b", "cake": "f0e8dc", "iron_bars": "707070",
    "poppy": "d8281e", "dandelion": "f8d830", "blue_orchid": "2ab4f0", "allium": "b878e8", "azure_bluet": "e4e8ee",
    "red_tulip": "d8281e", "orange_tulip": "ee8420", "white_tulip": "ececec", "pink_tulip": "ecb4e0",
    "oxeye_daisy": "f0f0e8", "cornflower": "4a6ae8", "lily_of_the_valley": "f0f0f0", "sunflower": "f8cc28",
    "lilac": "c890d0", "rose_bush": "c8241c", "peony": "e4b4ec", "coal_ore": "2c2c2c", "iron_ore": "d0a888",
    "copper_ore": "c8744c", "gold_ore": "f0d040", "redstone_ore": "e01408", "emerald_ore": "20c858",
    "lapis_ore": "2450c0", "diamond_ore": "58e0dc", "skeleton_skull": "c4c4c4", "wither_skeleton_skull": "303030",
    "zombie_head": "4c7838", "creeper_head": "58b048", "player_head": "a87c60", "dragon_head": "242424",
    "piglin_head": "d89878", "ender_chest": "283c3c", "beacon": "a0f0ec", "glowstone": "d8a860",
    "leaf_litter": "6d4e2f", "sugar_cane": "6a9440",
}  # fmt: skip
BRIGHTEST = 0xF0  # No matt surface reflects everything, and paths between such surfaces would never end.
TINT_BITS = {2: 0, 4: 1}  # From the source's flags to its list of a biome's tints: grass, foliage.

# Pattern: the colour of the light, and the share of a full cube's light that the block gives.
GLOWS = {
    r"soul_(torch|wall_torch|lantern|campfire|fire)": ("6fe3ff", 0.35),
    r"redstone_(wall_)?torch": ("ff3a1e", 0.5),
    r"copper_(wall_)?torch|.*copper_lantern": ("a8f08c", 0.2),
    r"(wall_)?torch|lantern": ("ffc070", 0.4),
    r"fire|campfire|lava_cauldron": ("ff9030", 0.5),
    r".*furnace|smoker": ("ff9030", 0.15),
    r".*redstone_ore": ("ff3a1e", 0.2),
    r"glowstone|redstone_lamp|.*copper_bulb": ("ffd294", 1.0),
    r"jack_o_lantern|shroomlight": ("ffa648", 0.8),
    r"lava": ("ff7814", 0.4),
    r".*candle(_cake)?|cave_vines(_plant)?": ("ffc070", 0.1),
    r"glow_lichen|sea_pickle|.*amethyst.*": ("c8f0d8", 0.1),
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
    r".*candle(_cake)?": 7,
}  # fmt: skip
ANCHOR_LEVELS = {1: 3, 2: 7, 3: 11, 4: 15}

NEWER_BLOCKS = {"straw_bed": "white_bed", "sulfur_spike": "pointed_dripstone", "shelf_mushroom": "ladder"}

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


# By the first pattern that matches part of a biome's name.
DOWNFALLS = {
    r"badlands|swamp|cherry|pale_garden|dark_forest|dappled": -1,
    r"desert|savanna|nether|soul|crimson|warped|basalt": 0,
    r"sparse_jungle": 0.8, r"jungle|peaks|slopes": 0.9, r"mushroom": 1, r"birch": 0.6, r"snowy_taiga": 0.4,
    r"windswept|stony|snowy_beach": 0.3, r"taiga|forest|meadow|grove": 0.8, r"^plains|sunflower|beach|drip|dark": 0.4,
    r"": 0.5,
}  # fmt: skip
PRESENT_BIOMES = {
    r"badlands": "badlands", r"jungle": "jungle", r"savanna": "savanna", r"desert": "desert", r"swamp": "swamp",
    r"snowy": "snowy_plains", r"taiga": "taiga", r"birch": "birch_forest", r"dark_forest": "dark_forest",
    r"mountain": "windswept_hills", r"wooded": "forest", r"mushroom": "mushroom_fields", r"shore": "stony_shore",
    r"warm_ocean": "warm_ocean", r"nether": "nether_wastes", r"": "plains",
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
    for plain in (re.sub(r"^(deepslate_(?=.*_ore)|potted_)", "", name), name.replace("_wall_", "_")):
        if plain != name and f"minecraft:{plain}" in source["colors"]:
            return color_of(plain, source)
    # Trunks are seen by their bark, and beds by their blanket.
    parts = {"_log": "_wood", "_stem": "_hyphae", "_bed": "_wool", "_banner": "_wool", "_sign": "_planks"}
    for part, whole in parts.items():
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
    """The default state and each other whose light is different."""
    looks = {name: look}
    if default.get("lit") == "true":
        looks[f"{name}[lit=false]"] = replace(look, light=0)
    for pattern, level in LIT_LEVELS.items():
        if re.fullmatch(pattern, name):
            looks[f"{name}[lit=true]"] = replace(look, light=level)
    if "berries" in default:
        looks[f"{name}[berries=true]"] = replace(look, light=14)
    if name == "sea_pickle":
        looks[f"{name}[waterlogged=false]"] = replace(look, light=0)
    if name == "respawn_anchor":
        looks |= {f"{name}[charges={count}]": replace(look, light=level) for count, level in ANCHOR_LEVELS.items()}
    return looks


def block_row(state: str, look: Look, default: dict[str, str]) -> str:
    color = look.color
    if look.kind in ("opaque", "thin"):
        color = multiplied(color, [BRIGHTEST / max(BRIGHTEST, *bytes.fromhex(color))] * 3)
    defaults = ",".join(f"{key}={value}" for key, value in sorted(default.items()) if "[" not in state)
    row = f"{state} {look.kind} {color} {defaults or '-'}"
    if look.light < FAINTEST_LIGHT or look.kind == "invisible":
        return row
    name = state.partition("[")[0]
    glow, share = next((glow for pattern, glow in GLOWS.items() if re.fullmatch(pattern, name)), (look.color, 1.0))
    return f"{row} {look.light} {multiplied(glow, [share ** (1 / 2.2)] * 3)}"


def block_rows(source: dict[str, Any], blocks: list[dict[str, Any]]) -> list[str]:
    by_name = {block["name"]: block for block in blocks}
    rows = [f"{old} = {new}" for old, new in RENAMED.items()]
    for full_name in source["colors"]:
        name = full_name.removeprefix("minecraft:")
        # The colours are of a newer version, whose new blocks have the states of older ones of their family.
        kin = (name, name.replace("poplar", "oak"), "andesite_" + name.rpartition("_")[2], NEWER_BLOCKS.get(name))
        block = next((by_name[other] for other in kin if other in by_name), None)
        look = Look(kind_of(name), color_of(name, source), block["emitLight"] if block else 0)
        default = default_state(block) if block else {}
        rows += [block_row(state, state_look, default) for state, state_look in looks_of(name, look, default).items()]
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


def first_match(choices: dict[str, Any], name: str) -> Any:
    return next(choice for pattern, choice in choices.items() if re.search(pattern, name))


def biome_rows(tints: dict[str, list[str]], biomes: list[dict[str, Any]], ids: dict[str, int]) -> list[str]:
    temperatures = {biome["name"]: biome["temperature"] for biome in biomes}
    numbers: dict[str, list[int]] = {name: [] for name in tints}
    for name, number in ids.items():
        if 0 <= number < 256:
            numbers[name if name in tints else f"minecraft:{first_match(PRESENT_BIOMES, name)}"].append(number)
    rows = []
    for full_name, (grass, foliage, water, dry) in tints.items():
        name = full_name.removeprefix("minecraft:")
        if name == "dark_forest":  # The game blends its grass with a dark green.
            grass = f"{((int(grass, 16) & 0xFEFEFE) + 0x28340A) >> 1:06x}"
        if "swamp" in name:  # Its grass ignores the climate, which the source does not.
            grass = "6a7039"
        climate = (temperatures.get(name, 0.5), first_match(DOWNFALLS, name))
        rows.append(" ".join(map(str, (name, grass, foliage, dry, water, *climate, *sorted(numbers[full_name])))))
    return sorted(rows)


def main() -> None:
    tables, output = map(Path, sys.argv[1:])
    files = (COLORS_FILE, BLOCKS_FILE, LEGACY_FILE, BIOMES_FILE, BIOME_IDS_FILE)
    colors, blocks, legacy, biomes, ids = (json.loads((tables / name).read_text()) for name in files)
    (output / "biomes.txt").write_text(BIOMES_HEADER + "\n".join(biome_rows(colors["tints"], biomes, ids)) + "\n")
    (output / "blocks.txt").write_text(BLOCKS_HEADER + "\n".join(block_rows(colors, blocks)) + "\n")
    (output / "legacy_blocks.txt").write_text(LEGACY_HEADER + "\n".join(legacy_rows(legacy["blocks"])) + "\n")


if __name__ == "__main__":
    main()
