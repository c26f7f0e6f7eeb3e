package external

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

const (
	requestExample = `{"seat":0,"message":{"type":"take","heap":21},"keys":["take"]}`
	askExample     = `{"type":"ask","requests":[` + requestExample + `]}`
	retireExample  = `{"type":"retire","seat":0,"reason":"it took 4","fix":"take 1, 2 or 3"}`
)

// A round relays one game between a referee's process and a table.
type round struct {
	spec    game.Spec
	process *process
	table   game.Table

	requests, requestBytes, retirements int
	replyBytes                          []int // by seat
}

// seedOf is a deal's seed in 53 bits: the most that every JSON reader keeps
// exact, and too many for a bot to try.
func seedOf(deal game.Deal) uint64 {
	digest := deal.Seed.Sub("referee")
	return binary.BigEndian.Uint64(digest[:]) >> (64 - 53)
}

func (r *round) play(deal game.Deal) (game.Outcome, error) {
	if err := r.process.checkIdle(); err != nil {
		return game.Outcome{}, err
	}
	params := []byte("{}")
	if len(deal.Params) > 0 {
		var err error
		if params, err = json.Marshal(deal.Params); err != nil {
			return game.Outcome{}, err
		}
	}
	r.process.send(fmt.Appendf(nil, `{"type":"play","deal":%d,"seed":%d,"params":%s}`, deal.Number, seedOf(deal), params))
	for {
		line, err := r.process.receive()
		if err != nil {
			return game.Outcome{}, err
		}
		kind, o, wrong := parseLine(line)
		switch {
		case wrong != nil:
		case kind == "ask":
			var requests []game.Request
			if requests, wrong = r.parseAsk(o); wrong == nil {
				if err := r.ask(requests); err != nil {
					return game.Outcome{}, err
				}
			}
		case kind == "retire":
			wrong = r.retire(o)
		case kind == "result":
			var outcome game.Outcome
			if outcome, wrong = parseResult(o, r.spec); wrong == nil {
				return outcome, nil
			}
		default:
			wrong = mistake(`during a game write only "ask", "retire" and, last, "result"`, "wrote a message of type %s", quote(kind))
		}
		if wrong != nil {
			wrong.Line = string(line)
			return game.Outcome{}, r.process.blame(wrong)
		}
	}
}

func (r *round) parseAsk(o object) ([]game.Request, *Error) {
	var items []object
	if wrong := o.read("an ask", askExample, field{"requests", &items, "a list of objects", false}); wrong != nil {
		return nil, wrong
	}
	var requests []game.Request
	for _, item := range items {
		request, wrong := r.parseRequest(item)
		if wrong != nil {
			return nil, wrong
		}
		if slices.ContainsFunc(requests, func(other game.Request) bool { return other.Seat == request.Seat }) {
			return nil, mistake("send a seat's second request in a second ask", "asked seat %d twice at once", request.Seat)
		}
		requests = append(requests, request)
		r.requestBytes += len(request.Message)
	}
	if r.requests += max(len(requests), 1); r.requests > maxRequests {
		return nil, mistake("end the game after a set number of turns, also when every reply is null", "made more than %s requests in one game", text.Number(maxRequests))
	}
	if r.requestBytes > maxRequestBytes {
		return nil, mistake("send what has changed, not the whole history, and end the game after a set number of turns",
			"sent the seats more than %s in one game", text.Bytes(maxRequestBytes))
	}
	return requests, nil
}

func (r *round) parseRequest(o object) (game.Request, *Error) {
	var (
		seat    whole
		message object
		keys    []string
	)
	if wrong := o.read("a request", requestExample,
		field{"seat", &seat, "a whole number", false},
		field{"message", &message, "an object", false},
		field{"keys", &keys, "a list of the keys that it reads from the reply", false},
	); wrong != nil {
		return game.Request{}, wrong
	}
	if wrong := r.checkSeat(seat); wrong != nil {
		return game.Request{}, wrong
	}
	switch kind, _ := game.Reply(message).Text("type"); {
	case kind == "":
		return game.Request{}, mistake("write it like "+requestExample, `gave seat %d a message without a string for "type"`, seat)
	case kind == "start" || kind == "end":
		return game.Request{}, mistake("choose another type: the judge sends start and end itself", "gave seat %d a message of type %q", seat, kind)
	case message["move_ms"] != nil || message["bank_ms"] != nil:
		return game.Request{}, mistake("leave move_ms and bank_ms out: the judge adds them", "gave seat %d a message with a clock in it", seat)
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, o["message"]) // it has been parsed already
	slices.Sort(keys)
	return game.Request{Seat: int(seat), Message: compact.Bytes(), Keys: slices.Compact(keys)}, nil
}

func (r *round) checkSeat(seat whole) *Error {
	if seat < 0 || int(seat) >= r.spec.Seats {
		return mistake("count seats from 0", "named seat %d in a game of %s", seat, text.Count(r.spec.Seats, "seat"))
	}
	return nil
}

func (r *round) ask(requests []game.Request) error {
	var replies []game.Reply
	if len(requests) > 0 {
		var err error
		if replies, err = r.table.Ask(requests...); err != nil {
			return err
		}
	}
	screened := make([][]byte, len(replies))
	for i, reply := range replies {
		screened[i] = r.screen(requests[i], reply)
	}
	r.process.send(fmt.Appendf(nil, `{"type":"replies","replies":[%s]}`, bytes.Join(screened, []byte(","))))
	return nil
}

func (r *round) retire(o object) *Error {
	var (
		seat        whole
		reason, fix string
	)
	if wrong := o.read("a retire message", retireExample,
		field{"seat", &seat, "a whole number", false},
		field{"reason", &reason, "a string", false},
		field{"fix", &fix, "a string", true},
	); wrong != nil {
		return wrong
	}
	if wrong := r.checkSeat(seat); wrong != nil {
		return wrong
	}
	if r.retirements++; r.retirements > maxRequests {
		return mistake("retire a seat once, and go on with the game", "retired seats more than %s times in one game", text.Number(maxRequests))
	}
	if sentence(reason) == "" {
		return mistake("tell the bot's author what was wrong, like "+retireExample, "retired seat %d without a reason", seat)
	}
	r.table.Retire(int(seat), game.Refuse(sentence(fix), "%s", sentence(reason)))
	return nil
}
