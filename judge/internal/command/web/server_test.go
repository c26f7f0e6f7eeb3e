package web

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, act func([]byte) error) *Server {
	s, err := Serve(act)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTheServersOwnPageIsAnswered(t *testing.T) {
	var acted atomic.Int64
	s := serve(t, func([]byte) error { acted.Add(1); return errors.New("a slip") })
	defer s.Close()
	origin, large := "http://127.0.0.1:"+s.port, strings.Repeat(" ", maxBodyBytes+1)
	if !strings.HasPrefix(s.URL, origin+"/") || len(s.secret) < 26 {
		t.Fatalf("the address is %s", s.URL)
	}
	for name, c := range map[string]struct {
		url     string
		headers []string
		body    io.Reader
		want    int
	}{
		"the page":              {s.URL, nil, nil, 200},
		"without its slash":     {strings.TrimSuffix(s.URL, "/"), nil, nil, 200},
		"as localhost":          {s.URL, []string{"Host", "localhost:" + s.port}, nil, 200},
		"by a link":             {s.URL, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, nil, 200},
		"an action":             {s.URL + "act", []string{"Origin", origin}, strings.NewReader("{}"), 200},
		"no secret":             {origin + "/events", nil, nil, 404},
		"part of the secret":    {s.URL[:len(s.URL)-2] + "/events", nil, nil, 404},
		"an action by GET":      {s.URL + "act", nil, nil, 404},
		"another host":          {s.URL, []string{"Host", "example.test:" + s.port}, nil, 403},
		"another origin's read": {s.URL + "events", []string{"Origin", "http://example.test"}, nil, 403},
		"another port's action": {s.URL + "act", []string{"Origin", "http://127.0.0.1:1"}, strings.NewReader("{}"), 403},
		"a file's action":       {s.URL + "act", []string{"Origin", "null"}, strings.NewReader("{}"), 403},
		"in a frame":            {s.URL, []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"}, nil, 403},
		"a large body":          {s.URL + "act", []string{"Expect", "100-continue"}, strings.NewReader(large), 413},
		"a large, chunked body": {s.URL + "act", nil, io.MultiReader(strings.NewReader(large)), 413},
		"large headers":         {s.URL, []string{"Cookie", strings.Repeat("x", maxHeaderBytes+8<<10)}, nil, 431},
	} {
		method := http.MethodGet
		if c.body != nil {
			method = http.MethodPost
		}
		request, _ := http.NewRequest(method, c.url, c.body)
		for i := 0; i < len(c.headers); i += 2 {
			request.Header.Set(c.headers[i], c.headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
	}
	if acted.Load() != 1 {
		t.Errorf("%d actions got through, want 1", acted.Load())
	}
}

func TestALatePageGetsTheLatestAndTheLast(t *testing.T) {
	s := serve(t, nil)
	s.Show("page", []byte("1"))
	s.Show("progress", []byte("2"))
	s.Show("page", []byte("3"))
	response, err := http.Get(s.URL + "events")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	s.Show("page", []byte("4"))
	go s.Close()
	var got []string
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			got = append(got, data)
		}
	}
	if all := strings.Join(got, " "); all != "2 3 4 true" {
		t.Errorf("the page got %s", all)
	}
}

func TestABrowserIsOpenedOnlyWhereThereIsOne(t *testing.T) {
	s, dir := &Server{URL: "the-address"}, t.TempDir()
	for _, name := range []string{"BROWSER", "DISPLAY", "WAYLAND_DISPLAY"} {
		t.Setenv(name, "")
	}
	t.Setenv("PATH", dir)
	if s.OpenBrowser() {
		t.Error("a browser was started without any")
	}
	if err := os.WriteFile(filepath.Join(dir, "browser"), []byte("#!/bin/sh\necho \"$@\" >\"$0.got\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if t.Setenv("BROWSER", "browser --new"); !s.OpenBrowser() {
		t.Fatal("$BROWSER was not started")
	}
	var got []byte
	for began := time.Now(); len(got) == 0 && time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
		got, _ = os.ReadFile(filepath.Join(dir, "browser.got"))
	}
	if string(got) != "--new the-address\n" {
		t.Errorf("it was given %q", got)
	}
}
