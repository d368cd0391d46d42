"""The encodings that people's files come in."""

# By Python's name for each, with the name that people know it by.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian with no byte order mark",
    "utf_16_be": "UTF-16, big-endian with no byte order mark",
    "cp1252": "Windows-1252",
    "mac_roman": "Macintosh",
    "cp850": "MS-DOS",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1257": "Windows-1257",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
    "gb18030": "GB 18030",
}
UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be")
# The commonest first.
WESTERN = ("cp1252", "mac_roman", "cp850")
