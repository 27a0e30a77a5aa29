// Finds where values lie in the bytes of an HDF5 file, so that they can be changed in place.
//
// The library changes a text attribute, or adds a compressed chunk, with several writes in an order of its own: a kill
// between two of them breaks the file, and so does a full disk. So the library only lays a run file out, and each later
// change is one write to a place found here. These are the structures of the "HDF5 File Format Specification" that
// hdf_create asks for: superblock 0, and version 1 of object headers, attributes and B-trees. They have no checksums.
#ifndef STORE_HDF_BYTES_H
#define STORE_HDF_BYTES_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

// Fills the error for a file that is valid HDF5 but not laid out as boids does it. Returns false.
bool hdf_bytes_refuse(Error *error);

// Whether the path leads to a plain file that begins as HDF5 does.
bool hdf_bytes_have_signature(const char *path);

// False if the root's attributes, or the heaps that hold their text, are damaged in a way that would make the library
// crash or loop for ever, as a block of zeros does. A file of newer structures is not examined.
bool hdf_bytes_look_sound(int file);

// The offset of a root attribute's value: an int64 if `text_bytes` is 0, else text with at least that much room.
// Readers end such text at its first zero byte.
bool hdf_bytes_find_attribute(int file, const char *name, size_t text_bytes, uint64_t *offset, Error *error);

// The end of the space in use. Readers refuse a file that is shorter, and data that lies beyond.
bool hdf_bytes_get_end(int file, uint64_t *end, Error *error);
bool hdf_bytes_set_end(int file, uint64_t end, Error *error);

// One chunk in the index of a dataset of rank 3.
typedef struct {
    uint32_t size, skipped_filters;
    uint64_t start[4]; // along each axis, and then 0
    uint64_t offset;
} ChunkEntry;

// Walks an index in the order of the chunks' starts.
typedef struct {
    uint64_t node, next_node;
    unsigned next_entry, entries;
} ChunkCursor;

// A cursor that has passed `skipped` chunks of the dataset whose object header is at `header`.
bool hdf_bytes_seek_chunk(int file, uint64_t header, uint64_t skipped, ChunkCursor *cursor, Error *error);

// The next entry, and the offset at which to write it back.
bool hdf_bytes_next_chunk(int file, ChunkCursor *cursor, ChunkEntry *entry, uint64_t *offset, Error *error);

#endif
