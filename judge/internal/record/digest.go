package record

import (
	"encoding/binary"
	"hash/crc64"
	"math"
	"strconv"
)

// A Digest stands for some requests, replies and scores. Games or deals with
// equal digests are repeats, and so one piece of evidence. 0 means not known.
type Digest uint64

var digestTable = crc64.MakeTable(crc64.ECMA)

// With is the digest after one more line.
func (d Digest) With(line []byte) Digest {
	return Digest(crc64.Update(crc64.Update(uint64(d), digestTable, line), digestTable, []byte{'\n'}))
}

func (d Digest) withNumber(n uint64) Digest { return d.With(binary.BigEndian.AppendUint64(nil, n)) }

// DigestOf stands for a whole game, whoever played it. It covers the scores, which may hold
// luck that no seat was shown. It is 0 for a game of format 1 or 2.
func DigestOf(seats []Seat) (d Digest) {
	for _, seat := range seats {
		if seat.Digest == 0 {
			return 0
		}
		d = d.withNumber(uint64(seat.Digest)).withNumber(math.Float64bits(seat.Score))
	}
	return d
}

// And joins the digests of a deal's games, in a fixed order, to one that starts as Empty.
func (d Digest) And(other Digest) Digest {
	if d == 0 || other == 0 {
		return 0
	}
	return d.withNumber(uint64(other))
}

// Empty is the digest of nothing.
const Empty Digest = 1

// MarshalText writes hexadecimal, since many JSON readers would round the number.
func (d Digest) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(d), 16), nil }

func (d *Digest) UnmarshalText(hex []byte) error {
	n, err := strconv.ParseUint(string(hex), 16, 64)
	*d = Digest(n)
	return err
}

// VarietyAdvice is what to do about deals that repeat.
const VarietyAdvice = "have the referee draw the start from its seed or a deals file, or the bots break ties with their own seed"
