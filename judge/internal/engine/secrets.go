package engine

import (
	"crypto/sha256"
	"encoding/binary"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/jsonline"
)

// A secret names something that a process may learn in a game, and that would
// help it in another. Two secrets that collide only cost a new process.
type secret uint64

// secretsOf is a deal's seed, which cells may share, and its line of a deals
// file, which may stand there again under another id.
func secretsOf(deal game.Deal) [2]secret {
	line := deal.Seed
	if deal.Data != nil {
		hash := sha256.New()
		for key, value := range jsonline.Members(deal.Data) {
			if key != "id" {
				hash.Write(append([]byte(key), value...))
			}
		}
		hash.Sum(line[:0])
	}
	return [2]secret{secret(binary.BigEndian.Uint64(deal.Seed[:])), secret(binary.BigEndian.Uint64(line[:]))}
}

// maxSecrets bounds what is noted of one process. It then makes way for a new one.
const maxSecrets = 4096

// secrets is all that one process has met.
type secrets map[secret]struct{}

func (known secrets) shares(other [2]secret) bool {
	_, seed := known[other[0]]
	_, line := known[other[1]]
	return seed || line
}
