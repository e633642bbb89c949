#include "cli/run.h"
#include "platform/signals.h"

int main(int argc, char** argv) {
    return static_cast<int>(mixdown::cli::run(mixdown::platform::program_arguments(argc, argv)));
}
