// Correct but slow: it tries both choices for each land cell that a digit counts, and prunes only
// when a digit is exceeded or can no longer be reached.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

const int INFEASIBLE = 1000;
// For each counted cell, the indexes of the digits that count it.
std::vector<std::vector<int>> cells;
std::vector<int> remaining, undecided;

int backtrack(size_t index) {
    for (size_t digit = 0; digit < remaining.size(); digit++)
        if (remaining[digit] < 0 || remaining[digit] > undecided[digit]) return INFEASIBLE;
    if (index == cells.size()) return 0;
    for (int digit : cells[index]) undecided[digit]--;
    int best = backtrack(index + 1);
    for (int digit : cells[index]) remaining[digit]--;
    best = std::min(best, 1 + backtrack(index + 1));
    for (int digit : cells[index]) remaining[digit]++, undecided[digit]++;
    return best;
}

int main() {
    int height, width;
    char map[15][16];
    while (scanf("%d %d", &height, &width) == 2 && height > 0) {
        for (int row = 0; row < height; row++)
            if (scanf("%s", map[row]) != 1) return 1;
        cells.assign(height * width, {}), remaining.clear(), undecided.clear();
        for (int site = 0; site < height * width; site++) {
            int row = site / width, column = site % width;
            if (map[row][column] < '0') continue;
            remaining.push_back(map[row][column] - '0'), undecided.push_back(0);
            for (int y = 0; y < height; y++)
                for (int x = 0; x < width; x++)
                    if (map[y][x] != '.' && abs(y - row) < 2 && abs(x - column) < 2)
                        cells[y * width + x].push_back(remaining.size() - 1), undecided.back()++;
        }
        cells.erase(std::remove(cells.begin(), cells.end(), std::vector<int>()), cells.end());
        printf("%d\n", backtrack(0));
    }
}
