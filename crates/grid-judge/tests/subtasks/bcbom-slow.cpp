// Correct but slow: for each cell, it scans the whole board for neighbours.
#include <cstdio>
#include <cstdlib>

int main() {
    int row_count, column_count;
    char board[100][101];
    while (scanf("%d %d", &row_count, &column_count) == 2 && row_count > 0) {
        for (int row = 0; row < row_count; row++)
            if (scanf("%s", board[row]) != 1) return 1;
        for (int row = 0; row < row_count; row++, puts(""))
            for (int column = 0; column < column_count; column++) {
                int mine_count = 0;
                for (int y = 0; y < row_count; y++)
                    for (int x = 0; x < column_count; x++)
                        mine_count += board[y][x] == '*' && abs(y - row) < 2 && abs(x - column) < 2;
                putchar(board[row][column] == '*' ? '*' : '0' + mine_count);
            }
    }
}
