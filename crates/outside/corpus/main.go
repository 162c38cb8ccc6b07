// Exercises Go's standard library on stdin. A table of readings is parsed, summed and sent through
// JSON. Any other text is indexed, searched and compressed. An argument repeats the work.
package main

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func processText(text []byte) {
	counts := map[string]int{}
	for _, word := range strings.FieldsFunc(string(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		counts[strings.ToLower(word)]++
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	for _, word := range words[:min(5, len(words))] {
		fmt.Printf("%-12s%5d\n", word, counts[word])
	}
	fmt.Println(len(words), "words,", len(regexp.MustCompile(`[A-Z]\w+ \w*(ou|ea)\w*`).FindAll(text, -1)), "matches")

	var packed bytes.Buffer
	writer := must(flate.NewWriter(&packed, flate.DefaultCompression))
	must(writer.Write(text))
	check(writer.Close())
	fmt.Printf("%d bytes, CRC %08x\n", packed.Len(), crc32.ChecksumIEEE(packed.Bytes()))
	fmt.Println("round trip:", bytes.Equal(must(io.ReadAll(flate.NewReader(&packed))), text))
}

type reading struct {
	Time    int64   `json:"time"`
	Sensor  string  `json:"sensor"`
	Value   float64 `json:"value"`
	Request uint64  `json:"request,string"`
}

func processTable(table []byte) {
	parsed := make(chan reading, 16)
	go func() {
		for _, row := range must(csv.NewReader(bytes.NewReader(table)).ReadAll())[1:] {
			time, request := must(strconv.ParseInt(row[0], 10, 64)), must(strconv.ParseUint(row[3], 16, 64))
			parsed <- reading{time, row[1], must(strconv.ParseFloat(row[2], 64)), request}
		}
		close(parsed)
	}()

	var readings, decoded []reading
	sums, product := map[string]float64{}, big.NewInt(1)
	for it := range parsed {
		readings = append(readings, it)
		sums[it.Sensor] += it.Value
		product.Mul(product, new(big.Int).SetUint64(it.Request|1))
	}
	fmt.Printf("%s\n", must(json.Marshal(sums)))
	digits := product.String()
	fmt.Printf("%d digits, from %.30s\n", len(digits), digits)

	check(json.Unmarshal(must(json.MarshalIndent(readings, "", " ")), &decoded))
	fmt.Println("round trip:", slices.Equal(readings, decoded))
}

func main() {
	repeats := 1
	if len(os.Args) > 1 {
		repeats = must(strconv.Atoi(os.Args[1]))
	}
	input := must(io.ReadAll(os.Stdin))
	for i := 0; i < repeats; i++ {
		if bytes.HasPrefix(input, []byte("time,sensor,value,request\n")) {
			processTable(input)
		} else {
			processText(input)
		}
	}
}
