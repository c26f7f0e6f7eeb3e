package main

import (
	"bufio"
	"errors"
	"io"
	"os/exec"

	"golang.org/x/sync/errgroup"
)

// A script is the lines of one game of Clock, by seat: start, nine requests and end.
type script [seats][][]byte

// playBare is the floor that the judge is measured against. It starts bots and
// trades a script's lines with them, and no more: it has no rules, clocks,
// logs or sandbox, and doesn't read the replies.
func playBare(program string, lines script, games int, reuse bool) error {
	var group errgroup.Group
	for range workers {
		group.Go(func() error {
			gamesPerTable := 1
			if reuse {
				gamesPerTable = games / workers
			}
			for range games / workers / gamesPerTable {
				if err := playTable(program, lines, gamesPerTable); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

type bareBot struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	err error
}

// playTable starts three bots, plays some games with them, and waits for them to exit.
func playTable(program string, lines script, games int) (err error) {
	var bots [seats]*bareBot
	for seat := range bots {
		if bots[seat], err = startBare(program); err != nil {
			return err
		}
	}
	last := len(lines[0]) - 1
	for range games {
		for seat, bot := range bots {
			bot.send(lines[seat][0])
		}
		for _, bot := range bots {
			bot.receive()
		}
		for request := 1; request < last; request++ {
			for seat, bot := range bots {
				bot.send(lines[seat][request])
				bot.receive()
			}
		}
		for seat, bot := range bots {
			bot.send(lines[seat][last])
		}
	}
	for _, bot := range bots {
		bot.in.Close()
	}
	for _, bot := range bots {
		err = errors.Join(err, bot.err, bot.Wait())
	}
	return err
}

func startBare(program string) (*bareBot, error) {
	cmd := exec.Command(program)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	return &bareBot{Cmd: cmd, in: in, out: bufio.NewReader(out)}, errors.Join(inErr, outErr, cmd.Start())
}

func (b *bareBot) send(line []byte) {
	if b.err == nil {
		_, b.err = b.in.Write(line)
	}
}

func (b *bareBot) receive() {
	if b.err == nil {
		_, b.err = b.out.ReadSlice('\n')
	}
}
