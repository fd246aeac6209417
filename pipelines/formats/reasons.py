"""Why a file is refused, in a clerk's words."""

EMPTY = "The file is empty."
CUT_SHORT = "The file is cut short (truncated): scan or send it again."
PASSWORD = "The file needs a password: save it without one and send it again."
LOCKED = "The file needs a password or certificate that only its own viewer has."
NOT_A_DOCUMENT = (
    "The file is not a document that can be read: it is of a kind that is not supported, such as a program "
    "or a video. Save it as a PDF and send it again."
)
STAND_IN = (
    "The file is not a document of the kind that its name says, but text, such as an error page. Ask the "
    "sender for it again."
)
DAMAGED = (
    "The file is not a document that can be opened: it is damaged, or in an encoding that is not supported."
)
NO_PAGES = "The file is not a document: it has no pages."
DAMAGED_PAGE = "Page {number} cannot be read: it is damaged, or in an encoding that is not supported."
TOO_LARGE = "The file is larger than the limit of {limit:g} MB (limits.megabytes)."
TOO_LONG = "The file has more than the limit of {limit:,} pages (limits.pages)."
TOO_MANY_PIXELS = "A page has {found:,.0f} megapixels, more than the limit of {limit:g} (limits.megapixels)."
XFA = "This is an XFA form, which only Adobe's viewer shows in full, so a person should look at it."

IS_A_CONTAINER = "The file is not a document but a ZIP file. Unpack it, or put it into the inbox."
EMPTY_CONTAINER = "The ZIP file holds no documents. Ask the sender for it again."
DAMAGED_CONTAINER = "The file is damaged or cut short, so it cannot be unpacked. Ask the sender for it again."
MAIL_CUT_SHORT = (
    "The e-mail is cut short, so attachments may be missing. Those that it holds have outcomes of their own. "
    "Ask the sender for it again."
)
ENCRYPTED_MAIL = "The e-mail is encrypted. Open it in the recipient's mail program, and upload what it holds."
ENCRYPTED_ZIP = "The ZIP file needs a password. Unpack it with the password, and upload what it holds."
UNKNOWN_COMPRESSION = (
    "The ZIP file is packed by a method that cannot be read. Unpack it, and upload what it holds."
)
READ_IN_PART = (
    "Only {read:,} of its {files:,} files could be taken out, and have outcomes of their own. "
    "Not taken out: {names}. {why}"
)
_UNPACK_BY_HAND = " Unpack it and upload its files, or raise the limit."
TOO_DEEP = "The file is nested more than {limit} containers deep (limits.container_depth)." + _UNPACK_BY_HAND
TOO_MANY_ENTRIES = "The file holds more than {limit:,} files (limits.container_entries)." + _UNPACK_BY_HAND
UNPACKS_TOO_LARGE = (
    "The file unpacks to more than {limit:g} MB (limits.container_megabytes)." + _UNPACK_BY_HAND
)
ENTRY_TOO_LARGE = (
    "A file in it is larger than {limit:g} MB (limits.megabytes). Split that file, or raise the limit."
)

NOT_CONVERTED = "The Office file is damaged or needs a password. Save it as a PDF and send it again."
CONVERSION_TOO_COSTLY = "The Office file is too large to convert (limits.{limit}). Send it as a PDF."
BROKEN_CONVERTER = (
    "LibreOffice does not work on the machine that read this file. Install it again from your system's "
    "packages, and then run `scanroute replay --review`."
)
NO_CONVERTER = (
    "Office files cannot be read until LibreOffice is installed. Run `{command}`, and then "
    "`scanroute replay --review`."
)

DAMAGED_XML = "The XML file is damaged or cut short. Ask the sender for it again."
XML_WITH_DOCTYPE = "The XML file declares entities, which no e-invoice may. Ask the sender for a valid one."
OTHER_XML = "This XML document is no invoice of a kind that can be read, so a person should look at it."
TEST_INVOICE = "This e-invoice says that it is only a test, so a person should look at it."
INCOMPLETE_INVOICE = (
    "This e-invoice's XML lacks what every invoice must have ({what}). Ask the sender for it again."
)
SEVERAL_INVOICES = (
    "This file holds {count:,} invoices. Put it into the inbox, where each gets its own outcome."
)
XML_DISAGREES = (
    "The e-invoice's XML and its printed page disagree on the {what}. Ask the sender which is right before "
    "you pay."
)
