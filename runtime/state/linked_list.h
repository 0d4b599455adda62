#pragma once

#include "runtime/declare.h"
#include "runtime/state/key_group.h"

// A list within one entry, in the order of insertion. Each member is an entry that begins with its links.
namespace headrace::rt {

/// A member's neighbours, or a list's last and first members. Zero is none.
struct [[gnu::packed]] Links {
  Offset previous;
  Offset next;
};

HEADRACE_INTRINSIC inline Offset nextMember(const Links& links) { return links.next; }
HEADRACE_INTRINSIC inline Offset previousMember(const Links& links) { return links.previous; }

/// The links of a member, or for zero those of the list.
inline Links& linksOf(KeyGroup& group, Links& list, Offset member) {
  return member == 0 ? list : *reinterpret_cast<Links*>(group.heap.write(member));
}

HEADRACE_INTRINSIC inline void appendMember(KeyGroup& group, Links& list, Offset member) {
  linksOf(group, list, member) = {list.previous, 0};
  linksOf(group, list, list.previous).next = member;
  list.previous = member;
}

HEADRACE_INTRINSIC inline void removeMember(KeyGroup& group, Links& list, Offset member) {
  const Links links = linksOf(group, list, member);
  linksOf(group, list, links.previous).next = links.next;
  linksOf(group, list, links.next).previous = links.previous;
}

}  // namespace headrace::rt
