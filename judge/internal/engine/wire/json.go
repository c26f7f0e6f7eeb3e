package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"botarena/judge/internal/advice"
	"botarena/judge/internal/game"
	"botarena/judge/internal/game/jsonline"
	"botarena/judge/internal/record"
	"botarena/judge/internal/text"
)

// ParseReply reads a line that starts with { into reply, keeping only keys
// unless that is nil. The values share the line's memory.
func ParseReply(reply game.Reply, line []byte, keys []string) *game.Fault {
	if !json.Valid(line) {
		return malformed(line, json.Unmarshal(line, new(game.Reply)))
	}
	for key, value := range jsonline.Members(line) {
		if keys == nil || slices.Contains(keys, key) {
			reply[key] = value
		}
	}
	return nil
}

// DebuggingAdvice is for a line that may never have been meant as a reply.
const DebuggingAdvice = "if that line was for debugging, print it to stderr, since any line that starts with { is taken for the reply"

func malformed(line []byte, err error) *game.Fault {
	fault := &game.Fault{
		Kind:   game.Malformed,
		What:   "its reply is not JSON",
		Fix:    "write one JSON object a line with a JSON library",
		Output: Quote(line),
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
	case syntax.Error() == "unexpected end of JSON input":
		fault.What, fault.Fix = "its reply stops before the object ends", "write the whole object on one line, without indentation"
	case line[syntax.Offset-1] == '\'' || bytes.HasPrefix(line[syntax.Offset-1:], []byte("True")):
		fault.What, fault.Fix = "its reply looks like a Python dict, not JSON", "print json.dumps(reply), which writes double quotes"
	default:
		fault.What += fmt.Sprintf(" from byte %d on", syntax.Offset)
	}
	fault.Fix += "; " + DebuggingAdvice
	return fault
}

// Quote is the start of a line, for a fault.
func Quote(line []byte) string {
	return text.Clip(string(line[:min(len(line), advice.QuoteLength+1)]), advice.QuoteLength)
}

// ParseReady reads the reply to start.
func ParseReady(line []byte) (reusable bool, fault *game.Fault) {
	reply := game.Reply{}
	if fault = ParseReply(reply, line, nil); fault != nil {
		return false, fault
	}
	if string(reply["ready"]) != "true" {
		fault = game.Refuse(`answer start with {"ready":true}`, "it did not say that it was ready")
		fault.Output = Quote(line)
		return false, fault
	}
	return string(reply["reusable"]) == "true", nil
}

// Canonical writes a reply with its keys sorted and without white space, so
// that the same move is the same bytes.
func Canonical(reply game.Reply) json.RawMessage {
	keys := make([]string, 0, 4)
	for key := range reply {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	stored := jsonline.Object(keys, reply)
	if !utf8.Valid(stored) {
		return bytes.ToValidUTF8(stored, []byte("\ufffd"))
	}
	return stored
}

// longestUnchecked bounds a stored reply whose size no rule has bounded.
const longestUnchecked = 4 << 10

// HashIfLong replaces a long reply with its hash, so that a bot can't fill the
// disk through the journal.
func HashIfLong(reply json.RawMessage) json.RawMessage {
	if len(reply) <= longestUnchecked {
		return reply
	}
	return fmt.Appendf(nil, `{%q:"%d bytes, sha256 %x"}`, record.LongReplyKey, len(reply), sha256.Sum256(reply))
}
