#include "headrace/command_line.h"

int main(int argc, char** argv) { return headrace::commandLine(argc, argv); }
