package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	listener := must(net.Listen("unix", must(os.MkdirTemp("", ""))+"/socket"))
	go func() {
		conn := must(listener.Accept())
		conn.Write(must(os.ReadFile("data.txt")))
		conn.Close()
	}()
	fmt.Printf("%s", must(io.ReadAll(must(net.Dial("unix", listener.Addr().String())))))

	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	child := exec.CommandContext(ctx, "sleep", "600")
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	child.Cancel = func() error { return syscall.Kill(-child.Process.Pid, syscall.SIGKILL) }
	must(0, child.Start())
	time.AfterFunc(time.Millisecond, cancel)
	fmt.Println(child.Wait())
}
