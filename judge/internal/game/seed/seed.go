// Package seed derives all of a run's randomness from its seed text.
//
// Every released deal depends on the exact numbers that come out of here, so
// nothing in this package may change. It avoids math/rand's helpers for that
// reason: only the ChaCha8 stream itself is fixed by a specification.
package seed

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// A Seed is a one-way digest of the labels that it was derived from.
type Seed [sha256.Size]byte

// Derive hashes labels, each with its length so that none runs into the next.
func Derive(labels ...string) Seed {
	buffer := make([]byte, 0, 256)
	for _, label := range labels {
		buffer = binary.BigEndian.AppendUint64(buffer, uint64(len(label)))
		buffer = append(buffer, label...)
	}
	return sha256.Sum256(buffer)
}

// Sub derives a seed that says nothing about s or its other children.
func (s Seed) Sub(labels ...string) Seed {
	return Derive(append([]string{string(s[:])}, labels...)...)
}

// Int31 is s as a number that fits every language's integers.
func (s Seed) Int31() int { return int(binary.BigEndian.Uint32(s[:]) >> 1) }

// Rand is a stream of uniform choices.
type Rand struct{ source *rand.ChaCha8 }

// Rand starts the stream of s from its beginning.
func (s Seed) Rand() Rand { return Rand{rand.NewChaCha8(s)} }

// IntN returns a number from 0 to n-1.
func (r Rand) IntN(n int) int {
	bound := uint64(n)
	biased := -bound % bound
	for {
		if value := r.source.Uint64(); value >= biased {
			return int(value % bound)
		}
	}
}

// Draw moves n randomly chosen items to the front, in random order, and
// returns them. With n = len(items) it is a shuffle.
func Draw[T any](r Rand, items []T, n int) []T {
	for i := range n {
		j := i + r.IntN(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items[:n]
}
