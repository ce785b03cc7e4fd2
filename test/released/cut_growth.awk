# usage: awk -f cut_growth.awk RELEASED.abi TODAY.abi
#
# Prints today's description with each C struct that may grow cut back to its released size, so that
# abidiff compares the part that released programs know. Such a struct starts with `size`. A
# suppression of abidiff cannot do this, as it would hide every other change to the struct too.

BEGIN { FS = "'" }

/^<class-decl / { name = $3 ~ /size-in-bits/ && $2 ~ /^kerf_/ ? $2 : ""; bits = $4 }
/^<data-member / { offset = $4 + 0 }

FNR == NR {
  if (name != "" && offset == 0 && /^<var-decl name='size'/) released[name] = bits + 0
  if (/^<\/class-decl>/) name = ""
  next
}

/^<class-decl / && name in released && bits + 0 > released[name] {
  sub(/size-in-bits='[0-9]+'/, "size-in-bits='" released[name] "'")
}
/^<data-member / && name in released && offset >= released[name] { cutting = 1 }
!cutting { print }
/^<\/data-member>/ { cutting = 0 }
/^<\/class-decl>/ { name = "" }
