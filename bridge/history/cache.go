package history

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/pi-easel/pi-easel/bridge/internal/atomicfile"
)

// cacheName changes whenever a record, or the way to make one, does.
const cacheName = "sessions-3.gob"

// cache keeps each file's record across restarts. A record is checked against its file before every use,
// so the cache may be stale, missing, damaged or replaced by another sidecar's at any time.
type cache struct {
	path    string
	load    sync.Once
	writing sync.Mutex // held while the file is written

	mu      sync.Mutex // guards the rest
	records map[string]record
	unsaved int64 // about how many bytes a restart would have to read again
}

func (c *cache) lock() {
	c.load.Do(func() { c.records = readCache(c.path) })
	c.mu.Lock()
}

func (c *cache) get(path string) (record, bool) {
	c.lock()
	defer c.mu.Unlock()
	r, known := c.records[path]
	return r, known
}

func (c *cache) put(path string, r record) {
	c.lock()
	defer c.mu.Unlock()
	if old := c.records[path]; old != r {
		c.unsaved += max(r.Mark.Offset-old.Mark.Offset, 1)
		c.records[path] = r
	}
}

// forgetMissing drops the records of deleted files. listed are known to exist;
// any other may be in a folder that only another sidecar reads.
func (c *cache) forgetMissing(listed []string) {
	c.lock()
	defer c.mu.Unlock()
	exists := make(map[string]bool, len(listed))
	for _, path := range listed {
		exists[path] = true
	}
	for path := range c.records {
		if exists[path] {
			continue
		}
		if _, err := statSession(path); err != nil {
			delete(c.records, path)
			c.unsaved++
		}
	}
}

// saveSoon writes the cache in the background, unless only a few lines are new.
func (c *cache) saveSoon() {
	if c.writing.TryLock() {
		go c.write(1 << 20)
	}
}

// save returns once everything is written.
func (c *cache) save() {
	c.writing.Lock()
	c.write(1)
}

// write writes the cache if that spares a restart from reading at least minUnsaved bytes, and releases c.writing.
func (c *cache) write(minUnsaved int64) {
	defer c.writing.Unlock()
	c.mu.Lock()
	if c.unsaved < minUnsaved {
		c.mu.Unlock()
		return
	}
	records := maps.Clone(c.records)
	c.unsaved = 0
	c.mu.Unlock()
	if err := writeCache(c.path, records); err != nil {
		slog.Debug("the history cache was not saved", "error", err)
	}
}

func readCache(path string) map[string]record {
	records := map[string]record{}
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) ||
		gob.NewDecoder(bytes.NewReader(data[:end])).Decode(&records) != nil {
		return map[string]record{}
	}
	return records
}

func writeCache(path string, records map[string]record) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(records); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	data := binary.BigEndian.AppendUint32(encoded.Bytes(), crc32.ChecksumIEEE(encoded.Bytes()))
	return atomicfile.Write(path, data, atomicfile.Options{Perm: 0o600}) // the checksum catches a lost write
}
