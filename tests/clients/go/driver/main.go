// The Go client, as behaviours_test.cc drives it. That file has the commands.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"leafkeep"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func outcome(path string, signed *leafkeep.Signed, err error) string {
	if failure, ok := errors.AsType[*leafkeep.Error](err); ok && errors.Is(err, failure.Reason) {
		return string(failure.Reason)
	}
	must(0, err)
	must(0, os.WriteFile(path+".sig", signed.Signature, 0o600))
	if signed.Leaf == nil {
		return fmt.Sprint(signed.Version)
	}
	return fmt.Sprintf("%d:%d%s", signed.Version, *signed.Leaf, map[bool]string{true: "r"}[signed.Replayed])
}

func main() {
	ctx := context.Background()
	client := must(leafkeep.New(leafkeep.Options{OnApprovalWait: func(id string) { fmt.Fprintln(os.Stderr, id) }}))
	defer client.Close()
	key := must(client.Key(ctx, os.Args[1]))
	fmt.Println("open")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); words[0] {
		case "sign":
			signed, err := key.SignFile(ctx, words[1], leafkeep.WithRequestID(strings.Join(words[2:], "")))
			fmt.Println(outcome(words[1], signed, err))
		case "all":
			var messages []leafkeep.Message
			for _, path := range words[1:] {
				messages = append(messages, leafkeep.Message{Bytes: must(os.ReadFile(path))})
			}
			var outcomes []string
			for i, result := range key.SignAll(ctx, messages) {
				outcomes = append(outcomes, outcome(words[i+1], result.Signed, result.Err))
			}
			fmt.Println(strings.Join(outcomes, " "))
		case "verify":
			err := key.Verify(ctx, must(os.ReadFile(words[1])), must(os.ReadFile(words[2])))
			fmt.Println(map[error]string{nil: "valid", leafkeep.ErrNotValid: "not valid"}[err])
		case "left":
			fmt.Println(must(client.Describe(ctx, key.Name())).GetVersions()[0].GetRemaining())
		}
	}
}
