/* The kernel of format/ring/sweep.h, in PTX, which every driver compiles for its own GPU. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SWEEP_PTX_H
#define CLC_CAPTURE_BACKENDS_CUDA_SWEEP_PTX_H

#include "format/ring/sweep.h"

#define SWEEP_KERNEL "clcapture_sweep"
#define SWEEP_THREADS 256

_Static_assert(sizeof(struct sweep) == 576 && offsetof(struct sweep, parts) == 64 &&
                   offsetof(struct ring_head, ended) == 128 && sizeof(struct ring_entry) == 32 &&
                   MAX_SWEEPS == 4096 && CLC_CHUNK_SIZE == 65536,
               "the PTX has these as numbers");

/* One of these takes its place. Where only digests cross the bus, the kernel is as quick as the
 * device's memory once it drops the second sum, and has the table there. */
#define SWEEP_VARIANT NULL
#define SWEEP_FOR_BYTES "mov.u64 wide, -1; mov.u64 x, ring;\n"
#define SWEEP_FOR_DIGESTS "mov.u64 wide, 0; mov.u64 x, ring;\n"
#define SWEEP_WITH_TABLE ".global .align 16 .b8 known[%zu]; mov.u64 x, known;\n"

// clang-format off
/* Adds the mix of `x` to a sum. */
#define PTX_MIX(sum) \
    "shr.u64 y, x, 30; xor.b64 x, x, y; mul.lo.u64 x, x, 0xbf58476d1ce4e5b9;\n" \
    "shr.u64 y, x, 27; xor.b64 x, x, y; mul.lo.u64 x, x, 0x94d049bb133111eb;\n" \
    "shr.u64 y, x, 31; xor.b64 x, x, y; add.u64 " sum ", " sum ", x;\n"
/* Adds a word's terms, and moves the keys on by so many steps. */
#define PTX_WORD(word, steps) \
    "xor.b64 x, " word ", key0;\n" PTX_MIX("sum0") \
    "mov.b64 {a, b}, " word "; mov.b64 x, {b, a}; xor.b64 x, x, key1;\n" PTX_MIX("sum1") \
    "add.u64 key0, key0, " steps "0; add.u64 key1, key1, " steps "1;\n"
/* Sets the keys for the word at byte `at`. */
#define PTX_KEYS \
    "shr.u32 a, at, 3; cvt.u64.u32 x, a;\n" \
    "ld.param.u64 key0, [sweep]; mad.lo.u64 key0, step0, x, key0;\n" \
    "ld.param.u64 key1, [sweep+8]; mad.lo.u64 key1, step1, x, key1;\n"
#define PTX_PAIR(offset, first, second) \
    "@copies st.global.v2.u64 [to+" offset "], {" first ", " second "};\n" \
    PTX_WORD(first, "step") PTX_WORD(second, "leap")
#define PTX_GATHER(sum) \
    "mov.b64 {a, b}, " sum "; shfl.sync.down.b32 a, a, n, 31, -1;\n" \
    "shfl.sync.down.b32 b, b, n, 31, -1; mov.b64 x, {a, b}; add.u64 " sum ", " sum ", x;\n"
#define PTX_LOAD(size, type) "setp.eq.u32 p, b, " size "; @p ld.global." type " w0, [x];\n"
/* Packs a count and its first place. */
#define PTX_TALLY(to, offset) \
    "ld.shared.v2.u32 {n, at}, [tallies+" offset "]; min.u32 n, n, 65535; setp.eq.u32 p, n, 0;\n" \
    "mad.lo.u32 " to ", at, 65536, n; @p mov.u32 " to ", 0;\n"
/* Takes a ticket, waits for its slot, and sets `entry` and the low bits of `tag`. The device keeps
 * the last count that it saw, and rests between looks, to spare the bus. */
#define PTX_TICKET(label) \
    "atom.global.add.u32 ticket, [tickets], 1; ld.volatile.global.u32 n, [seen];\n" \
    "sub.u32 n, ticket, n; setp.le.s32 p, n, mask; @p bra " label "_ROOM;\n" \
    label "_LOOK: ld.volatile.global.u32 n, [ring]; st.volatile.global.u32 [seen], n;\n" \
    "sub.u32 n, ticket, n; setp.le.s32 p, n, mask; @p bra " label "_ROOM; mov.u32 a, %clock;\n" \
    label "_REST: mov.u32 b, %clock; sub.u32 b, b, a; setp.lt.u32 p, b, 20000;\n" \
    "@p bra " label "_REST; bra " label "_LOOK;\n" \
    label "_ROOM: and.b32 n, ticket, mask; ld.param.u32 a, [sweep+48]; mad.lo.u32 a, n, 32, a;\n" \
    "cvt.u64.u32 entry, a; add.u64 entry, entry, ring;\n" \
    "add.u32 a, ticket, 1; and.b32 a, a, 0xffffff; cvt.u64.u32 tag, a;\n" \
    "cvt.u64.u32 x, place; shl.b64 x, x, 24; or.b64 tag, tag, x;\n"

static const char *const sweep_ptx[] = {
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".global .align 4 .u32 tickets;\n.global .align 4 .u32 seen;\n"
    ".global .align 4 .u32 arrivals[4096];\n"
    ".visible .entry " SWEEP_KERNEL "(.param .align 8 .b8 sweep[576], .param .u64 memory,\n"
    ".param .u64 word, .param .u64 number)\n"
    ".maxntid 256, 1, 1\n{\n"
    ".shared .align 16 .u64 sums[16]; .shared .align 8 .u64 verdict;\n"
    ".shared .align 16 .u32 tallies[4];\n"
    ".reg .pred p, q, leads, copies;\n"
    ".reg .u32 a, b, n, at, bytes, thread, group, ticket, mask, serial, place, slot_size;\n"
    ".reg .u64 x, y, w<8>, sum<2>, key<2>, step<2>, leap<2>, old<2>;\n"
    ".reg .u64 ring, part, chunk, slot, from, to, table, entry, tag, inf, counts, wide;\n"
    "mov.u32 thread, %tid.x; setp.eq.u32 leads, thread, 0;\n"
    "mov.u32 group, %ctaid.x; ld.param.u32 a, [sweep+60]; add.u32 group, group, a;\n"
    "ld.param.u64 ring, [memory]; ld.param.u32 serial, [sweep+32]; and.b32 place, serial, 4095;\n"
    "ld.param.u32 mask, [sweep+40]; ld.param.u32 slot_size, [sweep+44];\n"
    "ld.param.u64 step0, [sweep+16]; ld.param.u64 step1, [sweep+24];\n"
    "mul.lo.u64 leap0, step0, 511; mul.lo.u64 leap1, step1, 511;\n"
    "ld.param.u32 n, [sweep+36]; setp.eq.u32 p, n, 0; @p bra ARRIVE;\n"
    /* The last part that starts at or before this group. */
    "mov.u64 part, sweep; mad.wide.u32 part, n, 32, part;\n"
    "PART: sub.u64 part, part, 32; ld.param.u32 a, [part+84]; setp.gt.u32 p, a, group;\n"
    "@p bra PART;\n"
    "sub.u32 n, group, a; mul.wide.u32 x, n, 65536;\n"
    "ld.param.u64 chunk, [part+64]; add.u64 chunk, chunk, x;\n"
    "ld.param.u64 y, [part+72]; sub.u64 y, y, x; min.u64 y, y, 65536; cvt.u32.u64 bytes, y;\n"
    "ld.param.u32 a, [part+80]; mad.lo.u32 a, n, 16, a;\n"
    "and.b32 b, a, 1; setp.eq.and.u32 p, b, 0, leads; sub.u32 a, a, b; cvt.u64.u32 table, a;\n",
    SWEEP_VARIANT,
    "add.u64 table, table, x; mov.u64 old0, 0; mov.u64 old1, 0;\n"
    "@p ld.volatile.global.v2.u64 {old0, old1}, [table];\n"
    "mov.u64 slot, 0; mov.u64 counts, 0; ld.param.u64 inf, [part+88];\n"
    /* Once to compare, and for a changed chunk again while it is copied. */
    "DIGEST: setp.ne.u64 copies, slot, 0; mov.u64 sum0, 0; mov.u64 sum1, 0;\n"
    "and.b64 x, chunk, 15; setp.eq.u64 p, x, 0; and.b32 n, bytes, -16384; selp.u32 n, n, 0, p;\n"
    "shl.b32 at, thread, 4;\n" PTX_KEYS
    "ROUND: setp.ge.u32 p, at, n; @p bra REST;\n"
    "cvt.u64.u32 x, at; add.u64 from, chunk, x; add.u64 to, slot, x;\n"
    "ld.global.v2.u64 {w0, w1}, [from]; ld.global.v2.u64 {w2, w3}, [from+4096];\n"
    "ld.global.v2.u64 {w4, w5}, [from+8192]; ld.global.v2.u64 {w6, w7}, [from+12288];\n",
    PTX_PAIR("0", "w0", "w1") PTX_PAIR("4096", "w2", "w3"),
    PTX_PAIR("8192", "w4", "w5") PTX_PAIR("12288", "w6", "w7")
    "add.u32 at, at, 16384; bra ROUND;\n",
    /* What is left goes by words, and by bytes where a word is cut short or not aligned. */
    "REST: mad.lo.u32 at, thread, 8, n;\n"
    "WORD: setp.ge.u32 p, at, bytes; @p bra GATHER;\n"
    "cvt.u64.u32 x, at; add.u64 from, chunk, x; add.u64 to, slot, x;\n"
    "sub.u32 n, bytes, at; min.u32 n, n, 8; and.b64 x, from, 7;\n"
    "setp.eq.u64 q, x, 0; setp.eq.and.u32 p, n, 8, q; mov.u64 w0, 0;\n"
    "@p ld.global.u64 w0, [from]; @p bra WHOLE;\n"
    "BYTE: sub.u32 n, n, 1; cvt.u64.u32 x, n; add.u64 x, x, from; ld.global.u8 y, [x];\n"
    "shl.b64 w0, w0, 8; or.b64 w0, w0, y; setp.ne.u32 p, n, 0; @p bra BYTE;\n"
    "WHOLE: @copies st.global.u64 [to], w0;\n" PTX_KEYS PTX_WORD("w0", "step")
    "add.u32 at, at, 2048; bra WORD;\n"
    "GATHER: and.b64 sum1, sum1, wide; mov.u32 n, 16;\n"
    "LANES:\n" PTX_GATHER("sum0") PTX_GATHER("sum1")
    "shr.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra LANES;\n"
    "and.b32 a, thread, 31; setp.eq.u32 p, a, 0; shr.u32 a, thread, 1; mov.u32 b, sums;\n"
    "add.u32 a, a, b; @p st.shared.v2.u64 [a], {sum0, sum1}; bar.sync 0;\n"
    "@!leads bra TOLD; mov.u32 n, sums; add.u32 at, n, 112;\n"
    "WARPS: add.u32 n, n, 16; ld.shared.v2.u64 {x, y}, [n];\n"
    "add.u64 sum0, sum0, x; add.u64 sum1, sum1, y; setp.lt.u32 p, n, at; @p bra WARPS;\n",
    "@copies bra PUBLISH;\n"
    "mov.u64 slot, 0; setp.eq.u64 q, sum0, old0; setp.eq.and.u64 p, sum1, old1, q; @p bra TELL;\n"
    PTX_TICKET("CHUNK")
    "setp.ne.u64 p, inf, 0; @p st.shared.v4.u32 [tallies], {0, -1, 0, -1};\n"
    "@p mov.u64 slot, 1; @p bra TELL; setp.eq.u32 p, slot_size, 0; @p bra PUBLISH;\n"
    "ld.param.u32 a, [sweep+52]; mad.lo.u32 a, n, slot_size, a;\n"
    "cvt.u64.u32 slot, a; add.u64 slot, slot, ring; bra TELL;\n"
    "PUBLISH: st.global.v2.u64 [table], {sum0, sum1}; st.global.v2.u64 [entry], {sum0, sum1};\n"
    "st.global.u64 [entry+24], counts; cvt.u64.u32 x, group; shl.b64 x, x, 36; or.b64 tag, tag, x;\n"
    "membar.sys; st.volatile.global.u64 [entry+16], tag; mov.u64 slot, 0;\n"
    "TELL: st.shared.u64 [verdict], slot;\n"
    "TOLD: bar.sync 0; ld.shared.u64 slot, [verdict]; setp.gt.u64 p, slot, 1; @p bra DIGEST;\n"
    "setp.eq.u64 p, slot, 0; @p bra ARRIVE;\n",
    /* A slot of 1 asks for counts. A number has `b` bytes, `w1` masks its sign, `w2` is a NaN. */
    "bfind.u64 a, inf; add.u32 b, a, 2; shr.u32 b, b, 3; mov.u64 w1, 2; shl.b64 w1, w1, a;\n"
    "sub.u64 w1, w1, 1; add.u64 w2, inf, 1; min.u64 w2, w2, w1; mov.u32 n, thread;\n"
    "NUMBER: mul.lo.u32 at, n, b; setp.ge.u32 p, at, bytes; @p bra COUNTED;\n"
    "cvt.u64.u32 x, at; add.u64 x, x, chunk;\n"
    PTX_LOAD("1", "u8") PTX_LOAD("2", "u16") PTX_LOAD("4", "u32") PTX_LOAD("8", "u64")
    "and.b64 w0, w0, w1; setp.lt.u64 p, w0, inf; @p bra NEXT;\n"
    "setp.lt.u64 p, w0, w2; mov.u32 a, tallies; @p add.u32 a, a, 8;\n"
    "red.shared.add.u32 [a], 1; red.shared.min.u32 [a+4], n;\n"
    "NEXT: add.u32 n, n, 256; bra NUMBER;\n"
    "COUNTED: bar.sync 0; @!leads bra TOLD;\n"
    PTX_TALLY("a", "0") PTX_TALLY("b", "8")
    "mov.b64 counts, {a, b}; bra PUBLISH;\n"
    "ARRIVE: @!leads ret;\n"
    "ld.param.u32 n, [sweep+56]; sub.u32 n, n, 1;\n"
    "mov.u64 x, arrivals; mad.wide.u32 x, place, 4, x; atom.global.inc.u32 a, [x], n;\n"
    "setp.ne.u32 p, a, n; @p ret;\n"
    PTX_TICKET("END")
    "or.b64 tag, tag, 0xfffffff000000000; st.volatile.global.u64 [entry+16], tag;\n"
    "mad.wide.u32 x, place, 4, ring; st.volatile.global.u32 [x+128], serial;\n"
    /* See cuda_next_milestone(). */
    "ld.param.u64 x, [word]; ld.param.u64 y, [number]; setp.ne.u64 p, x, 0;\n"
    "@p st.volatile.global.u64 [x], y;\n"
    "ret;\n}\n"};
// clang-format on

#endif
