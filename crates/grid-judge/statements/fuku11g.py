def check_promise(rows: list[str]) -> None:
    """Some placement of treasures must fit the digits."""
    land = [(y, x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != "."]
    digits = [(y, x) for y, x in land if rows[y][x].isdigit()]
    # Cells that the same digits see are interchangeable, so only their number matters.
    groups: dict[tuple[int, ...], int] = {}
    for y, x in land:
        seen_by = tuple(i for i, (v, u) in enumerate(digits) if abs(v - y) < 2 and abs(u - x) < 2)
        groups[seen_by] = groups.get(seen_by, 0) + 1
    groups.pop((), None)

    # Finishing digits before starting others keeps the set of what they may still need small.
    needs = {tuple(int(rows[y][x]) for y, x in digits)}
    started: set[int] = set()
    while groups:
        room = [sum(size for key, size in groups.items() if i in key) for i in range(len(digits))]
        seen_by = min(groups, key=lambda key: min((i not in started, room[i]) for i in key))
        size = groups.pop(seen_by)
        started.update(seen_by)
        needs = {
            tuple(each - count if i in seen_by else each for i, each in enumerate(need))
            for need in needs
            for count in range(size + 1)
            if all(0 <= need[i] - count <= room[i] - size for i in seen_by)
        }
    require(bool(needs), "a placement that fits the map")
