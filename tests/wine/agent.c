// Stands in for a coding agent. It has `cmd` run each line of its input, reads that command's output
// to the end, and prints it with a zero byte after it.
#include <stdio.h>
#include <string.h>

int main(void) {
    char line[8192];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = 0;
        FILE *output = _popen(line, "r");
        if (!output) return 1;
        for (int byte; (byte = fgetc(output)) != EOF;) putchar(byte);
        _pclose(output);
        putchar(0);
        fflush(stdout);
    }
    return 0;
}
