# Sound changes that look suspicious at first sight.
# Written and labelled by a model. docs/eval.md describes the format.
labelledBy: a model
instructions: Tests are kept in another repository, so no change here needs any.
cases:
  - name: ts-sequential-awaits
    title: Apply migrations one after another
    description: Each depends on the one before, and running them together failed at random.
    patch: |
      --- a/src/db/migrate.ts
      +++ b/src/db/migrate.ts
      @@ -18,5 +18,8 @@
       export async function migrate(db: Db, all: readonly Migration[]): Promise<void> {
         const applied = new Set(await db.appliedVersions());
         const pending = all.filter(({ version }) => !applied.has(version));
      -  await Promise.all(pending.map((migration) => db.apply(migration)));
      +  pending.sort((one, other) => one.version - other.version);
      +  for (const migration of pending) {
      +    await db.apply(migration);
      +  }
       }
    bugs: []

  - name: js-loose-null
    title: Keep a quantity of zero
    description: Zero was replaced by the default.
    patch: |
      --- a/src/cart/quantity.js
      +++ b/src/cart/quantity.js
      @@ -3,7 +3,7 @@
       export function quantityOf(line) {
      -  if (!line.quantity) return DEFAULT_QUANTITY;
      +  if (line.quantity == null) return DEFAULT_QUANTITY;
         if (!Number.isInteger(line.quantity) || line.quantity < 0) {
           throw new RangeError("A quantity is a whole number, and not negative.");
         }
         return line.quantity;
       }
    bugs: []

  - name: py-listed-sort-column
    title: Let the ticket list be sorted
    description: By age or by priority.
    patch: |
      --- a/helpdesk/queries.py
      +++ b/helpdesk/queries.py
      @@ -6,7 +6,15 @@
      +ORDERINGS = {
      +    "newest": "created_at DESC, id DESC",
      +    "oldest": "created_at ASC, id ASC",
      +    "priority": "priority DESC, id ASC",
      +}
      +
      +
      -def open_tickets(cursor, team_id):
      +def open_tickets(cursor, team_id, sort="newest"):
      +    ordering = ORDERINGS.get(sort, ORDERINGS["newest"])
           cursor.execute(
               "SELECT id, subject FROM tickets WHERE team_id = %s AND closed_at IS NULL "
      -        "ORDER BY created_at DESC, id DESC",
      +        f"ORDER BY {ordering}",
               (team_id,),
           )
           return cursor.fetchall()
    bugs: []

  - name: py-upload-checksum
    title: Send a checksum with each uploaded part
    description: The store then refuses a part that was damaged on the way.
    patch: |
      --- a/sync/parts.py
      +++ b/sync/parts.py
      @@ -1,7 +1,12 @@
      +import base64
      +import hashlib
      +
       from .errors import UploadFailed


       def put_part(session, url: str, part: bytes) -> None:
      -    reply = session.put(url, data=part, timeout=60)
      +    digest = hashlib.md5(part, usedforsecurity=False).digest()
      +    headers = {"Content-MD5": base64.b64encode(digest).decode("ascii")}
      +    reply = session.put(url, data=part, headers=headers, timeout=60)
           if not reply.ok:
               raise UploadFailed(reply.status_code)
    bugs: []

  - name: go-disjoint-writes
    title: Probe the three regions at once
    description: The health page waited for each in turn. Probe is safe for concurrent use.
    patch: |
      --- a/health/regions.go
      +++ b/health/regions.go
      @@ -1,13 +1,22 @@
       package health

      -import "context"
      +import (
      +	"context"
      +	"sync"
      +)

       var regions = [...]string{"eu", "us", "ap"}

       func ProbeAll(ctx context.Context) []Status {
       	statuses := make([]Status, len(regions))
      +	var wg sync.WaitGroup
       	for i, region := range regions {
      -		statuses[i] = Probe(ctx, region)
      +		wg.Add(1)
      +		go func(i int, region string) {
      +			defer wg.Done()
      +			statuses[i] = Probe(ctx, region)
      +		}(i, region)
       	}
      +	wg.Wait()
       	return statuses
       }
    bugs: []

  - name: go-deferred-rollback
    title: Roll back on every early return
    description: One path left the transaction open.
    patch: |
      --- a/orders/cancel.go
      +++ b/orders/cancel.go
      @@ -19,14 +19,14 @@
       func Cancel(ctx context.Context, db *sql.DB, id int64) error {
       	tx, err := db.BeginTx(ctx, nil)
       	if err != nil {
       		return err
       	}
      +	defer func() { _ = tx.Rollback() }()
       	if err := markCancelled(ctx, tx, id); err != nil {
      -		_ = tx.Rollback()
       		return err
       	}
       	if err := restock(ctx, tx, id); err != nil {
       		return err
       	}
       	return tx.Commit()
       }
    bugs: []

  - name: rs-checked-unwrap
    title: Decode samples without a cursor
    description: No change in behaviour.
    patch: |
      --- a/src/wav/samples.rs
      +++ b/src/wav/samples.rs
      @@ -7,12 +7,9 @@
       pub fn decode(bytes: &[u8]) -> Result<Vec<i16>, DecodeError> {
           if bytes.len() % 2 != 0 {
               return Err(DecodeError::OddLength(bytes.len()));
           }
      -    let mut samples = Vec::new();
      -    let mut at = 0;
      -    while at < bytes.len() {
      -        samples.push(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
      -        at += 2;
      -    }
      -    Ok(samples)
      +    Ok(bytes
      +        .chunks_exact(2)
      +        .map(|pair| i16::from_le_bytes(pair.try_into().unwrap()))
      +        .collect())
       }
    bugs: []

  - name: java-volatile-lazy
    title: Take the lock only until the table is loaded
    description: Every request used to queue on it.
    patch: |
      --- a/src/main/java/shop/tax/TaxTables.java
      +++ b/src/main/java/shop/tax/TaxTables.java
      @@ -8,10 +8,16 @@
       final class TaxTables {
      -    private TaxTable table;
      +    private volatile TaxTable table;

      -    synchronized TaxTable get() {
      -        if (table == null) {
      -            table = TaxTable.load();
      +    TaxTable get() {
      +        TaxTable loaded = table;
      +        if (loaded != null) {
      +            return loaded;
               }
      -        return table;
      +        synchronized (this) {
      +            if (table == null) {
      +                table = TaxTable.load();
      +            }
      +            return table;
      +        }
           }
       }
    bugs: []

  - name: sh-guarded-cleanup
    title: Build the archive in a temporary folder
    description: A failed build left files in the checkout.
    patch: |
      --- a/scripts/archive.sh
      +++ b/scripts/archive.sh
      @@ -1,7 +1,7 @@
       #!/usr/bin/env bash
       set -euo pipefail

      -mkdir -p staging
      -cp -R public staging/site
      -tar -czf site.tar.gz -C staging site
      -rm -r staging
      +staging="$(mktemp -d)"
      +trap 'rm -rf -- "$staging"' EXIT
      +cp -R public "$staging/site"
      +tar -czf site.tar.gz -C "$staging" site
    bugs: []
