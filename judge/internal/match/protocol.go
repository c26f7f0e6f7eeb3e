package match

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"botarena/judge/internal/game"
	"botarena/judge/internal/proc"
	"botarena/judge/internal/text"
)

// Protocol is the version that start announces.
const Protocol = 1

func startLine(spec game.Spec, deal game.Deal, seat int) []byte {
	line := fmt.Appendf(nil, `{"type":"start","protocol":%d,"game":%s,"seat":%d,"seats":%d,"seed":%d,"params":{`,
		Protocol, string(game.Text(spec.Name)), seat, spec.Seats, deal.BotSeed(seat))
	for i, param := range spec.Params {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(append(line, game.Text(param.Name)...), ':'), deal.Params[param.Name]...)
	}
	return append(line, "}}\n"...)
}

// appendRequest adds the clocks to a game's message.
func appendRequest(line, message []byte, moveMS, bankMS int64) []byte {
	line = append(line, message[:bytes.LastIndexByte(message, '}')]...)
	line = strconv.AppendInt(append(line, `,"move_ms":`...), moveMS, 10)
	line = strconv.AppendInt(append(line, `,"bank_ms":`...), bankMS, 10)
	return append(line, "}\n"...)
}

func endLine(scores []float64) []byte {
	line := []byte(`{"type":"end","scores":[`)
	for seat, score := range scores {
		if seat > 0 {
			line = append(line, ',')
		}
		line = append(line, game.Float(score)...)
	}
	return append(line, "]}\n"...)
}

// parseReply reads a line that starts with {, keeping only keys unless that is nil.
func parseReply(line []byte, keys []string) (game.Reply, *game.Fault) {
	var reply game.Reply
	if err := json.Unmarshal(line, &reply); err != nil {
		return nil, malformed(line, err)
	}
	if keys != nil {
		maps.DeleteFunc(reply, func(key string, _ json.RawMessage) bool { return !slices.Contains(keys, key) })
	}
	return reply, nil
}

func malformed(line []byte, err error) *game.Fault {
	fault := &game.Fault{
		Kind:   game.Malformed,
		What:   "its reply is not JSON",
		Cure:   "write one JSON object a line with a JSON library, and send anything else that starts with { to stderr",
		Output: quote(line),
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
	case syntax.Error() == "unexpected end of JSON input":
		fault.What, fault.Cure = "its reply stops before the object ends", "write the whole object on one line, without indentation"
	case line[syntax.Offset-1] == '\'' || bytes.HasPrefix(line[syntax.Offset-1:], []byte("True")):
		fault.What, fault.Cure = "its reply looks like a Python dict, not JSON", "print json.dumps(reply), which writes double quotes"
	default:
		fault.What += fmt.Sprintf(" from byte %d on", syntax.Offset)
	}
	return fault
}

func quote(line []byte) string {
	return text.Clip(string(line[:min(len(line), proc.QuoteLength+1)]), proc.QuoteLength)
}

// parseReady reads the reply to start.
func parseReady(line []byte) (reusable bool, fault *game.Fault) {
	reply, fault := parseReply(line, nil)
	if fault != nil {
		return false, fault
	}
	if string(reply["ready"]) != "true" {
		fault = game.Refuse(`answer start with {"ready":true}`, "it did not say that it was ready")
		fault.Output = quote(line)
		return false, fault
	}
	return string(reply["reusable"]) == "true", nil
}

// canonical writes a reply with its keys sorted and without white space, so
// that the same move is the same bytes.
func canonical(reply game.Reply) json.RawMessage {
	buffer := bytes.NewBuffer(make([]byte, 0, 32))
	buffer.WriteByte('{')
	for i, key := range slices.Sorted(maps.Keys(reply)) {
		if i > 0 {
			buffer.WriteByte(',')
		}
		buffer.WriteString(string(game.Text(key)))
		buffer.WriteByte(':')
		json.Compact(buffer, reply[key]) // it was valid as part of the reply
	}
	buffer.WriteByte('}')
	return bytes.ToValidUTF8(buffer.Bytes(), []byte("\ufffd"))
}

// longestUnchecked bounds a stored reply whose size no rule has bounded.
const longestUnchecked = 4 << 10

// abridge stands a digest in for a long reply, so that a bot can't fill the
// disk through the journal.
func abridge(reply json.RawMessage) json.RawMessage {
	if len(reply) <= longestUnchecked {
		return reply
	}
	return fmt.Appendf(nil, `{"abridged":"%d bytes, sha256 %x"}`, len(reply), sha256.Sum256(reply))
}
