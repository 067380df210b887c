"""Nests a function's blocks so that lanes which part ways can still run them in one order.

A region is a block and all that it dominates. If no lane comes to the block, none comes to the rest, so all of it can
be jumped over. Regions side by side are in reverse postorder, so lanes only ever wait for a later one or for the next
turn of a loop (as in Ramsey 2022, "Beyond Relooper").
"""

from dataclasses import dataclass, field

from ir import Block


@dataclass
class Region:
    block: Block
    is_loop: bool
    inside: list["Region"] = field(default_factory=list)  # They follow the block; in a loop, at each turn.
    after: list["Region"] = field(default_factory=list)  # Where a loop leads.


def reverse_postorder(blocks: dict[str, Block]) -> list[Block]:
    finished: dict[Block, None] = {}
    seen = set()

    def visit(block: Block) -> None:
        seen.add(block)
        for label in reversed(block.body[-1].labels):
            if blocks[label] not in seen:
                visit(blocks[label])
        finished[block] = None

    visit(next(iter(blocks.values())))
    return list(reversed(finished))


def dominators(predecessors: list[list[int]]) -> list[int]:
    """Each block's nearest (Cooper, Harvey and Kennedy 2001). As each loop has one entry, one sweep is enough."""
    nearest = [0] * len(predecessors)
    for block in range(1, len(predecessors)):
        common, *others = (source for source in predecessors[block] if source < block)
        for other in others:
            while common != other:
                common, other = min(common, other), nearest[max(common, other)]
        nearest[block] = common
    return nearest


def loop_members(header: int, predecessors: list[list[int]]) -> set[int]:
    """Empty where no edge leads back to the block."""
    waiting = [source for source in predecessors[header] if source >= header]
    members = {header} if waiting else set()
    while waiting:
        if (block := waiting.pop()) not in members:
            members.add(block)
            waiting += predecessors[block]
    return members


def nest(blocks: dict[str, Block]) -> Region:
    order = reverse_postorder(blocks)
    rank = {block.label: i for i, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for i, block in enumerate(order):
        for label in block.body[-1].labels:
            predecessors[rank[label]].append(i)

    loops = {header: members for header in range(len(order)) if (members := loop_members(header, predecessors))}
    regions = [Region(block, i in loops) for i, block in enumerate(order)]
    for i, dominator in list(enumerate(dominators(predecessors)))[1:]:
        left = [header for header, members in loops.items() if dominator in members and i not in members]
        (regions[min(left)].after if left else regions[dominator].inside).append(regions[i])
    return regions[0]
