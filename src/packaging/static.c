/* static.c: stand-ins that keep out of fgraph-static what would not work there, or is never used.
 * The linker takes a member of an archive only for a symbol that nothing has defined yet. */
#include <capstone/capstone.h>
#include <errno.h>
#include <iconv.h>
#include <libxml/xmlversion.h>
#include <stdlib.h>

static void never_called(void)
{
    abort();
}

#define NEVER_CALLED(name) void name(void) __attribute__((alias("never_called")))

/* For these, glibc would load the host's libraries, which may be of another version or missing.
 * packaging.mk has the linker redirect each NAME to __wrap_NAME. */
void *refuse_library(const char *name, int flags) __asm__("__wrap_dlopen");
const char *explain_refusal(void) __asm__("__wrap_dlerror");
iconv_t refuse_encoding(const char *to, const char *from) __asm__("__wrap_iconv_open");

void *refuse_library(const char *name, int flags)
{
    (void)name, (void)flags;
    return NULL;
}

const char *explain_refusal(void)
{
    return "a static build cannot load libraries";
}

/* libxml2 decodes UTF-8, UTF-16, ISO-8859-1 and ASCII by itself. */
iconv_t refuse_encoding(const char *to, const char *from)
{
    (void)to, (void)from;
    errno = EINVAL;
    return (iconv_t)-1;
}

/* libxml2's HTTP and FTP clients, which XML_PARSE_NONET turns off. */
void look_up_address(void) __asm__("__wrap_getaddrinfo") __attribute__((alias("never_called")));
void look_up_host(void) __asm__("__wrap_gethostbyname") __attribute__((alias("never_called")));

/* Where iconv fails, libxml2 may try ICU, whose tables take 30 MB. */
#ifdef LIBXML_ICU_ENABLED
#include <unicode/utypes.h> /* adds ICU's version to the names */

void *ucnv_open(const char *name, UErrorCode *status);

void *ucnv_open(const char *name, UErrorCode *status)
{
    (void)name;
    *status = U_UNSUPPORTED_ERROR;
    return NULL;
}

NEVER_CALLED(ucnv_close);
NEVER_CALLED(ucnv_convertEx);
NEVER_CALLED(ucnv_setFromUCallBack);
NEVER_CALLED(ucnv_setToUCallBack);
NEVER_CALLED(UCNV_FROM_U_CALLBACK_STOP);
NEVER_CALLED(UCNV_TO_U_CALLBACK_STOP);
#endif

/* fgraph disassembles only x86-64 and AArch64. */
static cs_err refuse_architecture(void)
{
    return CS_ERR_ARCH;
}

#define LEAVE_OUT(architecture)                                                                    \
    cs_err architecture##_global_init(void) __attribute__((alias("refuse_architecture")));         \
    NEVER_CALLED(architecture##_option)

LEAVE_OUT(ARM);
LEAVE_OUT(BPF);
LEAVE_OUT(EVM);
LEAVE_OUT(M680X);
LEAVE_OUT(M68K);
LEAVE_OUT(Mips);
LEAVE_OUT(MOS65XX);
LEAVE_OUT(PPC);
LEAVE_OUT(RISCV);
LEAVE_OUT(SH);
LEAVE_OUT(Sparc);
LEAVE_OUT(SystemZ);
LEAVE_OUT(TMS320C64x);
LEAVE_OUT(TRICORE);
LEAVE_OUT(WASM);
LEAVE_OUT(XCore);
