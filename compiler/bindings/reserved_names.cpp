#include "bindings/reserved_names.h"

#include "bindings/parameters.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace arrayc::bindings {
namespace {

/// Of C23 and C++20, with the names that compilers define themselves.
constexpr std::string_view keywords = R"(
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto i386 if
    inline int linux long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected
    public register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    std struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union
    unix unsigned using virtual void volatile wchar_t while xor xor_eq
)";

/// Each is also taken with `f` or `l` after it.
constexpr std::string_view mathFunctions = R"(
    acos acosh asin asinh atan atan2 atanh cabs cacos cacosh canonicalize carg casin casinh catan catanh cbrt ccos
    ccosh ceil cexp cimag clog clog10 conj copysign cos cosh cpow cproj creal csin csinh csqrt ctan ctanh drem erf
    erfc exp exp10 exp2 expm1 fabs fadd fdim fdiv ffma finite floor fma fmax fmaximum fmaximum_mag fmaximum_mag_num
    fmaximum_num fmaxmag fmin fminimum fminimum_mag fminimum_mag_num fminimum_num fminmag fmod fmul frexp fromfp
    fromfpx fsqrt fsub gamma getpayload hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llogb llrint llround log log10
    log1p log2 logb lrint lround modf nan nearbyint nextafter nextdown nexttoward nextup pow pow10 remainder remquo
    rint round roundeven scalb scalbln scalbn setpayload setpayloadsig signbit significand sin sincos sinh sqrt tan
    tanh tgamma totalorder totalordermag trunc ufromfp ufromfpx y0 y1 yn
)";

constexpr std::string_view standardFunctions = R"(
    abort abs aligned_alloc asctime assert at_quick_exit atexit atof atoi atol atoll bsearch btowc call_once calloc
    clearerr clock complex ctime daddl ddivl dfmal difftime div dmull dsqrtl dsubl errno exit fclose feclearexcept
    fegetenv fegetexceptflag fegetmode fegetround feholdexcept feof feraiseexcept ferror fesetenv fesetexceptflag
    fesetmode fesetround fetestexcept feupdateenv fflush fgetc fgetpos fgets fgetwc fgetws fopen fpclassify fprintf
    fputc fputs fputwc fputws fread free freopen fscanf fseek fsetpos ftell fwide fwprintf fwrite fwscanf getc
    getchar getenv gets getwc getwchar gmtime imaginary imaxabs imaxdiv isalnum isalpha isblank iscntrl isdigit
    isfinite isgraph isgreater isgreaterequal isless islessequal islessgreater islower isnormal isprint ispunct
    isspace issubnormal isunordered isupper iswalnum iswalpha iswblank iswcntrl iswctype iswdigit iswgraph iswlower
    iswprint iswpunct iswspace iswupper iswxdigit isxdigit jmp_buf labs ldiv llabs lldiv localeconv localtime
    longjmp malloc math_errhandling mblen mbrlen mbrtowc mbsinit mbsrtowcs mbstowcs mbtowc memccpy memchr memcmp
    memcpy memmove memset mktime noreturn offsetof perror printf putc putchar puts putwc putwchar qsort quick_exit
    raise rand realloc remove rename rewind scanf setbuf setjmp setlocale setvbuf signal snprintf sprintf srand
    sscanf stderr stdin stdout strcat strchr strcmp strcoll strcpy strcspn strdup strerror strfromd strfromf
    strfroml strftime strlen strncat strncmp strncpy strndup strpbrk strrchr strspn strstr strtod strtof strtoimax
    strtok strtol strtold strtoll strtoul strtoull strtoumax strxfrm swprintf swscanf system time timegm
    timespec_get timespec_getres tmpfile tmpnam tolower toupper towctrans towlower towupper ungetc ungetwc
    unreachable va_arg va_copy va_end va_list va_start vfprintf vfscanf vfwprintf vfwscanf vprintf vscanf vsnprintf
    vsprintf vsscanf vswprintf vswscanf vwprintf vwscanf wcrtomb wcscat wcschr wcscmp wcscoll wcscpy wcsftime wcslen
    wcsncat wcsncmp wcsncpy wcsrchr wcsstr wcstod wcstok wcstol wcstombs wcstoul wctob wctomb wctrans wctype wmemchr
    wmemcmp wmemcpy wmemmove wmemset wprintf wscanf
)";

/// Of POSIX and GNU. An export with one of these names would replace the function in the whole program.
constexpr std::string_view systemFunctions = R"(
    a64l accept access acct alarm alloca arc4random arc4random_buf arc4random_uniform asctime_r asprintf basename
    bcmp bcopy bind brk bzero canonicalize_file_name chdir chmod chown chroot clearenv clock_adjtime
    clock_getcpuclockid clock_getres clock_gettime clock_nanosleep clock_settime clone close closedir connect creat
    crypt ctermid ctime_r cuserid daemon daylight dcgettext dgettext dirname dl_iterate_phdr dladdr dlclose dlerror
    dlopen dlsym dprintf drand48 dup dup2 duplocale dysize ecvt environ erand48 execl execle execlp execv execve
    execvp fchdir fchmod fchown fcloseall fcntl fcvt fdatasync fdopen ffs ffsl ffsll fileno flock flockfile fmemopen
    fnmatch fopencookie fork freelocale fseeko fstat fsync ftello ftruncate ftrylockfile funlockfile gcvt getcpu
    getcwd getdate getdelim getegid geteuid getgid gethostname getline getloadavg getopt getpagesize getpid getppid
    getpt getrandom getrlimit getrusage getsubopt gettext gettid gettimeofday getuid getw glob gmtime_r grantpt
    htonl htons iconv index initstate ioctl isascii isatty isctype jrand48 kill l64a lcong48 lfind lgamma_r link
    listen localtime_r lockf lrand48 lsearch lseek lstat madvise mbsnrtowcs memalign memmem mempcpy memrchr mkdir
    mkdtemp mkfifo mkostemp mkostemps mkstemp mkstemps mktemp mlock mmap mount mprotect mrand48 mremap msync munlock
    munmap nanosleep newlocale nice nrand48 ntohl ntohs on_exit open open_memstream openat opendir optarg opterr
    optind optopt pause pclose pipe poll popen posix_memalign posix_openpt posix_spawn pread pselect ptsname putenv
    putw pwrite qecvt qfcvt qgcvt qsort_r rand_r random random_r read readdir readlink readv reallocarray realpath
    recv recvfrom recvmsg regcomp regexec renameat rindex rmdir rpmatch sbrk secure_getenv seed48 select send
    sendmsg sendto setbuffer setenv setgid setlinebuf setns setrlimit setsid setstate setuid shutdown sigaction
    sigaddset sigdelset sigemptyset sigfillset signgam sigprocmask sleep socket srand48 srandom stat stpcpy stpncpy
    strcasecmp strcasestr strfmon strncasecmp strnlen strptime strsep strsignal strtok_r strtoq strtouq swab symlink
    sync syscall sysconf syslog tdelete tempnam tfind timelocal timer_create timer_delete timer_getoverrun
    timer_gettime timer_settime times timezone toascii truncate tsearch ttyname twalk tzname tzset umask uname
    unlink unlockpt unsetenv unshare uselocale usleep utime valloc vasprintf vdprintf vfork wait waitpid wcpcpy
    wcpncpy wcwidth wmempcpy write writev
)";

constexpr std::string_view macrosAndTypes = R"(
    BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CHAR_MAX CHAR_MIN CLOCKS_PER_SEC CMPLX DECIMAL_DIG EACCES EAGAIN EBUSY
    EDOM EEXIST EILSEQ EINTR EINVAL EIO ENOENT ENOMEM EOF EPERM ERANGE EXIT_FAILURE EXIT_SUCCESS FILE FILENAME_MAX
    FOPEN_MAX FP_INFINITE FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO HUGE_VAL HUGE_VALF HUGE_VALL I INFINITY LC_ALL
    LITTLE_ENDIAN MB_CUR_MAX MB_LEN_MAX M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2
    M_PI_4 M_SQRT1_2 M_SQRT2 NAN NDEBUG NULL PATH_MAX RAND_MAX SEEK_CUR SEEK_END SEEK_SET SIGABRT SIGFPE SIGILL
    SIGINT SIGSEGV SIGTERM SIG_DFL SIG_ERR SIG_IGN TMP_MAX WEOF clock_t clockid_t cpu_set_t dev_t div_t double_t
    error_t fd_mask fd_set fenv_t float_t fpos_t gid_t id_t ino_t key_t ldiv_t lldiv_t locale_t max_align_t
    mbstate_t mode_t nullptr_t off_t pid_t ptrdiff_t quad_t register_t sig_atomic_t sigset_t size_t ssize_t time_t
    timer_t u_char u_int u_long u_short uid_t uint ulong ushort wint_t
)";

/// Families of names: the implementation's own, those of threads, of <stdint.h>, of <limits.h> and of <float.h>.
constexpr std::string_view families =
    "^(_.*|(pthread|sched|thrd|mtx|cnd|tss)_.*|wcs[a-z]+|u?int(_least|_fast)?(8|16|32|64|max|ptr)_t|"
    "(U?INT(_LEAST|_FAST)?(8|16|32|64|MAX|PTR)?|[SU]CHAR|U?SHRT|U?L?LONG|PTRDIFF|SIG_ATOMIC|SIZE|WCHAR|WINT)"
    "_(MIN|MAX|WIDTH|C)|(FLT|L?DBL)_[A-Z0-9_]+)$";

llvm::StringSet<> wordsOf(std::initializer_list<std::string_view> lists) {
    llvm::SmallVector<llvm::StringRef> words;
    for (const std::string_view list : lists) {
        llvm::SplitString(list, words);
    }
    return llvm::StringSet<>(words);
}

bool isKeyword(std::string_view name) {
    static const llvm::StringSet<> words = wordsOf({keywords});
    return words.contains(name);
}

bool belongsToCLibrary(std::string_view name) {
    static const llvm::StringSet<> words = wordsOf({mathFunctions, standardFunctions, systemFunctions, macrosAndTypes});
    static const llvm::StringSet<> math = wordsOf({mathFunctions});
    static const llvm::Regex family(families);
    const bool hasWidthSuffix = name.ends_with('f') || name.ends_with('l');
    return words.contains(name) || (hasWidthSuffix && math.contains(name.substr(0, name.size() - 1))) ||
           family.match(name);
}

/// Who has taken `name`; empty if it is free.
std::string_view ownerOf(std::string_view name) {
    if (name == "arrayc" || name.starts_with("arrayc_") || name.starts_with("ARRAYC_")) {
        return "arrayc's runtime";
    }
    if (isKeyword(name)) {
        return "C or C++";
    }
    return belongsToCLibrary(name) ? "the C library" : "";
}

void checkShapeFunctionNames(std::span<const ir::Signature> exports, const std::map<std::string_view, Span>& exported,
                             Diagnostics& diagnostics) {
    std::map<std::string, Span> used(exported.begin(), exported.end());
    for (const ir::Signature& signature : exports) {
        // Two exports of one name have been reported already.
        for (size_t slot = 0; slot < signature.slots.size() && exported.at(signature.name) == signature.span; ++slot) {
            const std::string name = shapeFunctionName(signature, slot);
            if (const auto [other, isNew] = used.try_emplace(name, signature.span); !isNew && !name.empty()) {
                diagnostics
                    .error(
                        signature.span,
                        fmt::format("the C function '{}', which gives the shape of a result, has a name that is taken",
                                    name))
                    .note("it is taken by this export", other->second)
                    .help("rename an export, or the result");
            }
        }
    }
}

} // namespace

bool isTaken(std::string_view name) {
    return !ownerOf(name).empty();
}

void checkExportNames(std::span<const ir::Signature> exports, Diagnostics& diagnostics) {
    std::map<std::string_view, Span> seen;
    for (const ir::Signature& signature : exports) {
        if (const auto [first, isNew] = seen.try_emplace(signature.name, signature.span);
            !isNew && first->second != signature.span) {
            diagnostics.error(signature.span, fmt::format("two exports have the C name '{}'", signature.name))
                .note("the other is here", first->second);
        }
        if (const std::string_view owner = ownerOf(signature.name); !owner.empty()) {
            diagnostics
                .error(signature.span, fmt::format("cannot export '{}': {} has taken that name", signature.name, owner))
                .help("rename the function, or give the C names a prefix with --prefix=my_");
        }
    }
    for (const ir::Signature& signature : exports) {
        if (const auto other = seen.find(signature.queuedName()); other != seen.end()) {
            diagnostics
                .error(other->second,
                       fmt::format("cannot export '{}': that is the C function which queues '{}' in a context",
                                   other->first, signature.name))
                .note("that export is here", signature.span)
                .help("rename one of the two");
        }
    }
    checkShapeFunctionNames(exports, seen, diagnostics);
}

} // namespace arrayc::bindings
