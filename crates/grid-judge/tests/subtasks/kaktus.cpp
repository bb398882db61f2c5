// A KAKTUS solution with one fault. The test defines FAULT, and IS_WALKER_FIRST as 0 or 1.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <vector>

enum Fault {
    NONE,
    WATER_NEVER_SPREADS,
    WATER_THROUGH_ROCK,
    WATER_THROUGH_HOME,
    ONE_SOURCE,
    OTHER_RULE,
    BYTE_DISTANCE,
    SENTINEL_68,
    SIDE_AT_MOST_49,
    BACKTRACKING,
};
const int NEVER = 1000000, STRIDE = 52, OFFSETS[] = {-STRIDE, -1, 1, STRIDE};
char map[STRIDE * STRIDE];
std::vector<int> flood_time;

template <typename Predicate> std::vector<int> run_bfs(char source, Predicate may_enter) {
    std::vector<int> distance(sizeof map, NEVER);
    std::queue<int> queue;
    for (size_t cell = 0; cell < sizeof map; cell++)
        if (map[cell] == source && (FAULT != ONE_SOURCE || queue.empty())) queue.push(cell), distance[cell] = 0;
    for (; !queue.empty(); queue.pop())
        for (int offset : OFFSETS) {
            int next = queue.front() + offset, minute = distance[queue.front()] + 1;
            if (map[next] && distance[next] == NEVER && may_enter(next, minute)) queue.push(next), distance[next] = minute;
        }
    return distance;
}

bool may_flood(int cell, int) {
    if (map[cell] == 'X') return FAULT == WATER_THROUGH_ROCK;
    if (map[cell] == 'D') return FAULT == WATER_THROUGH_HOME;
    return FAULT != WATER_NEVER_SPREADS;
}

bool may_walk(int cell, int minute) {
    int grace = IS_WALKER_FIRST != (FAULT == OTHER_RULE);
    return map[cell] == 'D' || (map[cell] != 'X' && minute < flood_time[cell] + grace);
}

int backtrack(int cell, int minute) {
    if (map[cell] == 'D') return minute;
    int best = NEVER;
    map[cell] = 'X';
    for (int offset : OFFSETS)
        if (map[cell + offset] && may_walk(cell + offset, minute + 1))
            best = std::min(best, backtrack(cell + offset, minute + 1));
    map[cell] = '.';
    return best;
}

int find_cell(char symbol) { return std::find(map, map + sizeof map, symbol) - map; }

int main() {
    int row_count, column_count;
    if (scanf("%d %d", &row_count, &column_count) != 2) return 1;
    if (FAULT == SIDE_AT_MOST_49 && std::max(row_count, column_count) > 49) return 1;
    for (int row = 1; row <= row_count; row++)
        if (scanf("%s", map + row * STRIDE + 1) != 1) return 1;
    flood_time = run_bfs('*', may_flood);
    int answer = FAULT == BACKTRACKING ? backtrack(find_cell('S'), 0) : run_bfs('S', may_walk)[find_cell('D')];
    if (answer == NEVER || (FAULT == SENTINEL_68 && answer == 'D')) puts("KAKTUS");
    else printf("%d\n", FAULT == BYTE_DISTANCE ? answer % 256 : answer);
}
