// Runs one mutant on many inputs in one process, which is many times faster than starting it for
// each. For Linux with glibc.
//
// Usage: PROGRAM MAX_ITERATIONS < FILE, where the file holds inputs and answers alternately, each ended by a
// zero byte. It stops at the first input that fails, and leaves its index as the position in
// the file, which even a crash does not lose.
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Linker symbols: the bounds of the .data section, then the end of .bss.
extern char __data_start[], _edata[], _end[];
// With `--wrap=main`, the program starts in our `main`, and this is the name of its own.
int __real_main(void);
long iterations_left;
long bounded_iterations;

static bool have_same_tokens(const char *a, const char *b) {
    while (*a || *b) {
        a += strspn(a, " \n"), b += strspn(b, " \n");
        size_t length = strcspn(a, " \n");
        if (length != strcspn(b, " \n") || memcmp(a, b, length) != 0) return false;
        a += length, b += length;
    }
    return true;
}

int __wrap_main(int argc, char *argv[]) {
    size_t length = lseek(STDIN_FILENO, 0, SEEK_END);
    char *file = mmap(NULL, length, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    char *bss_pages = (char *)(((uintptr_t)_edata | (getpagesize() - 1)) + 1);
    char initial_data[bss_pages - __data_start];
    memcpy(initial_data, __data_start, sizeof initial_data);

    long index = 0;
    for (char *input = file, *answer; input < file + length; input = strchr(answer, 0) + 1) {
        lseek(STDIN_FILENO, index++, SEEK_SET);
        answer = strchr(input, 0) + 1;
        memcpy(__data_start, initial_data, sizeof initial_data);
        // Fresh pages are slower than clearing a few, and faster than clearing many.
        if (_end - bss_pages > 2 << 20) madvise(bss_pages, _end - bss_pages, MADV_DONTNEED);
        else if (_end > bss_pages) memset(bss_pages, 0, _end - bss_pages);
        iterations_left = atol(argv[1]);
        char *output;
        size_t output_length;
        stdin = fmemopen(input, strlen(input), "r");
        stdout = open_memstream(&output, &output_length);
        int status = __real_main();
        fclose(stdin), fclose(stdout);
        if (status != 0 || strlen(output) != output_length || !have_same_tokens(output, answer)) _exit(1);
        free(output);
    }
    _exit(0);
}
