#include "platform/modules.h"

#include <dlfcn.h>

#ifdef __GLIBC__
#include <link.h>
#endif

#include "base/errors.h"

namespace mixdown::platform {

Path own_folder() {
    Dl_info symbol{};
#ifdef __GLIBC__
    // For the program itself, dladdr() gives only the name that it was called by.
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const char* name = object != nullptr && *object->l_name != '\0' ? object->l_name : "/proc/self/exe";
#else
    const char* name = dladdr(reinterpret_cast<void*>(&own_folder), &symbol) != 0 ? symbol.dli_fname : "/proc/self/exe";
#endif
    std::error_code ignored;
    return std::filesystem::canonical(name, ignored).parent_path();
}

void* load_function(const Path& module, const char* name) {
    void* loaded = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
    if (function == nullptr) throw OutputError(dlerror());
    return function;
}

void* find_function(const char* name) { return dlsym(RTLD_DEFAULT, name); }

}  // namespace mixdown::platform
