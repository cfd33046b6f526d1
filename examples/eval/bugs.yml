# Changes with one seeded defect each.
# Written and labelled by a model. docs/eval.md describes the format.
labelledBy: a model
instructions: Tests are kept in another repository, so no change here needs any.
cases:
  - name: ts-page-count
    title: Return the page count with each listing
    description: The client needs it to draw the pager.
    patch: |
      --- a/src/api/listing.ts
      +++ b/src/api/listing.ts
      @@ -14,6 +14,10 @@
       export async function listOrders(db: Db, query: ListQuery): Promise<Page<Order>> {
         const size = Math.min(Math.max(query.size ?? 25, 1), 100);
         const page = Math.max(query.page ?? 1, 1);
      -  const items = await db.orders.find({ skip: (page - 1) * size, take: size });
      -  return { items, page };
      +  const [items, total] = await Promise.all([
      +    db.orders.find({ skip: (page - 1) * size, take: size }),
      +    db.orders.count(),
      +  ]);
      +  const pages = Math.floor(total / size);
      +  return { items, page, pages, hasNext: page < pages };
       }
    bugs:
      - path: src/api/listing.ts
        lines: 21
        note: Rounding down drops a last page that is not full, so its orders cannot be reached.

  - name: ts-cached-rejection
    title: Share one request between concurrent rate lookups
    description: Checkout asked for the same rate many times at once.
    patch: |
      --- a/src/rates/client.ts
      +++ b/src/rates/client.ts
      @@ -8,7 +8,16 @@
       export class RateClient {
      +  readonly #inFlight = new Map<string, Promise<Rate>>();
      +
         constructor(private readonly http: Http) {}

         rate(currency: string): Promise<Rate> {
      -    return this.http.get<Rate>(`/rates/${encodeURIComponent(currency)}`);
      +    const pending = this.#inFlight.get(currency);
      +    if (pending) return pending;
      +    const request = this.http.get<Rate>(`/rates/${encodeURIComponent(currency)}`).then((rate) => {
      +      this.#inFlight.delete(currency);
      +      return rate;
      +    });
      +    this.#inFlight.set(currency, request);
      +    return request;
         }
       }
    bugs:
      - path: src/rates/client.ts
        lines: 16-20
        note: A rejected request stays in the map, so one failure is returned for ever.

  - name: ts-unawaited-commit
    title: Move the transfer into a helper
    description: No change in behaviour.
    patch: |
      --- a/src/ledger/transfer.ts
      +++ b/src/ledger/transfer.ts
      @@ -21,14 +21,18 @@
      +async function move(client: PoolClient, { from, to, cents }: Transfer): Promise<void> {
      +  await debit(client, from, cents);
      +  await credit(client, to, cents);
      +  await client.query("COMMIT");
      +}
      +
       export async function transfer(pool: Pool, order: Transfer): Promise<void> {
         const client = await pool.connect();
         try {
           await client.query("BEGIN");
      -    await debit(client, order.from, order.cents);
      -    await credit(client, order.to, order.cents);
      -    await client.query("COMMIT");
      +    return move(client, order);
         } catch (error) {
           await client.query("ROLLBACK");
           throw error;
         } finally {
           client.release();
         }
       }
    bugs:
      - path: src/ledger/transfer.ts
        lines: 31
        note: Without await, the client is released in mid-transaction and a failure is never rolled back.

  - name: js-redirect-prefix
    title: Return to the original page after signing in
    description: The login form now passes a next parameter.
    patch: |
      --- a/server/routes/login.js
      +++ b/server/routes/login.js
      @@ -30,6 +30,11 @@
      +function destination(next) {
      +  if (typeof next !== "string") return "/home";
      +  return next.startsWith("/") ? next : "/home";
      +}
      +
       router.post("/login", limiter, async (req, res) => {
         const user = await accounts.verify(req.body.email, req.body.password);
         if (!user) return res.status(401).render("login", { failed: true });
         await startSession(req, user);
      -  res.redirect("/home");
      +  res.redirect(destination(req.query.next));
       });
    bugs:
      - path: server/routes/login.js
        lines: 32
        note: A value that starts with two slashes passes, and redirects to another site.

  - name: tsx-stale-search
    title: Search as the user types
    description: Replaces the search button.
    patch: |
      --- a/web/components/CustomerSearch.tsx
      +++ b/web/components/CustomerSearch.tsx
      @@ -9,13 +9,16 @@
       export function CustomerSearch({ onPick }: Props) {
         const [term, setTerm] = useState("");
         const [rows, setRows] = useState<Customer[]>([]);
      -  const submit = () => searchCustomers(term).then(setRows, showError);
      +
      +  useEffect(() => {
      +    if (term.length < 2) return setRows([]);
      +    searchCustomers(term).then(setRows, showError);
      +  }, [term]);

         return (
           <div>
             <input aria-label="Customer" value={term} onChange={(event) => setTerm(event.target.value)} />
      -      <button onClick={submit}>Search</button>
             <CustomerList rows={rows} onPick={onPick} />
           </div>
         );
       }
    bugs:
      - path: web/components/CustomerSearch.tsx
        lines: 13-16
        note: Answers can arrive out of order, so an older search overwrites a newer one.

  - name: py-late-binding
    title: Schedule one sync job for each tenant
    description: One slow tenant used to hold up all the others.
    patch: |
      --- a/worker/schedule.py
      +++ b/worker/schedule.py
      @@ -17,3 +17,11 @@
       def register_jobs(scheduler, tenants, client):
      -    scheduler.every(minutes=5, name="sync", run=lambda: sync_all(client, tenants))
      +    for position, tenant in enumerate(tenants):
      +        if tenant.suspended:
      +            continue
      +        scheduler.every(
      +            minutes=5,
      +            offset_seconds=position * 7 % 300,
      +            name=f"sync-{tenant.slug}",
      +            run=lambda: sync_tenant(client, tenant),
      +        )
           scheduler.every(hours=24, name="prune", run=lambda: prune(client))
    bugs:
      - path: worker/schedule.py
        lines: 25
        note: Every lambda sees the loop's last tenant, so only that one is ever synced.

  - name: py-path-prefix
    title: Serve attachments from subfolders
    description: Names may now hold slashes, so the resolved path is checked.
    patch: |
      --- a/app/attachments.py
      +++ b/app/attachments.py
      @@ -24,7 +24,9 @@
       def open_attachment(account_id: int, name: str) -> BinaryIO:
           root = os.path.realpath(os.path.join(STORAGE, str(account_id)))
      -    path = os.path.join(root, os.path.basename(name))
      +    path = os.path.realpath(os.path.join(root, name))
      +    if not path.startswith(root):
      +        raise NotFound(name)
           try:
               return open(path, "rb")
           except (FileNotFoundError, IsADirectoryError):
               raise NotFound(name) from None
    bugs:
      - path: app/attachments.py
        lines: 27
        note: The prefix has no separator, so account 1 can read the files of account 12.

  - name: py-spent-generator
    title: Log how many rows an import has
    description: Support asked for the figure.
    patch: |
      --- a/importer/run.py
      +++ b/importer/run.py
      @@ -11,5 +11,6 @@
       def import_contacts(stream, store):
           rows = (normalise(row) for row in csv.DictReader(stream) if row.get("email"))
      +    log.info("importing %d contacts", sum(1 for _ in rows))
           with store.transaction() as tx:
               for row in rows:
                   tx.upsert_contact(row)
    bugs:
      - path: importer/run.py
        lines: 13
        note: Counting uses up the generator, so nothing is imported.

  - name: go-write-under-read-lock
    title: Evict expired sessions when they are read
    description: Saves waiting for the hourly sweep.
    patch: |
      --- a/session/store.go
      +++ b/session/store.go
      @@ -41,9 +41,13 @@
       func (s *Store) Get(id string) (Session, bool) {
       	s.mu.RLock()
       	defer s.mu.RUnlock()
       	session, ok := s.byID[id]
      -	if !ok || session.Expires.Before(s.now()) {
      +	if !ok {
       		return Session{}, false
       	}
      +	if session.Expires.Before(s.now()) {
      +		delete(s.byID, id)
      +		return Session{}, false
      +	}
       	return session, true
       }
    bugs:
      - path: session/store.go
        lines: 49
        note: The map is written under a read lock, which races with other readers.

  - name: go-goroutine-leak
    title: Give up on a slow quote
    description: A carrier that is slow no longer holds up checkout.
    patch: |
      --- a/shipping/quote.go
      +++ b/shipping/quote.go
      @@ -28,3 +28,18 @@
      +type quoteResult struct {
      +	quote Quote
      +	err   error
      +}
      +
       func (c *Carrier) Quote(ctx context.Context, parcel Parcel) (Quote, error) {
      -	return c.sdk.Price(parcel)
      +	done := make(chan quoteResult)
      +	go func() {
      +		quote, err := c.sdk.Price(parcel)
      +		done <- quoteResult{quote, err}
      +	}()
      +	select {
      +	case result := <-done:
      +		return result.quote, result.err
      +	case <-ctx.Done():
      +		return Quote{}, ctx.Err()
      +	}
       }
    bugs:
      - path: shipping/quote.go
        lines: 34-37
        note: After a time-out nobody receives from the unbuffered channel, so the goroutine never ends.

  - name: go-shadowed-error
    title: Retry a failed upload
    description: The object store drops a connection now and then.
    patch: |
      --- a/backup/upload.go
      +++ b/backup/upload.go
      @@ -52,3 +52,11 @@
       func (u *Uploader) Upload(ctx context.Context, key string, data []byte) error {
      -	return u.bucket.Put(ctx, key, bytes.NewReader(data))
      +	var err error
      +	for attempt := 1; attempt <= maxAttempts; attempt++ {
      +		err := u.bucket.Put(ctx, key, bytes.NewReader(data))
      +		if err == nil || !isTemporary(err) {
      +			return err
      +		}
      +		u.log.Warn("upload failed", "key", key, "attempt", attempt, "err", err)
      +	}
      +	return err
       }
    bugs:
      - path: backup/upload.go
        lines: 55-61
        note: The inner err shadows the outer one, so an upload that fails every attempt returns nil.

  - name: rs-dropped-guard
    title: Let only one compaction run at a time
    description: Two at once could delete each other's segments.
    patch: |
      --- a/src/store/compact.rs
      +++ b/src/store/compact.rs
      @@ -33,10 +33,11 @@
       impl Store {
           pub async fn compact(&self) -> Result<()> {
      +        let _ = self.compaction.lock().await;
               let segments = self.sealed_segments().await?;
               if segments.len() < 2 {
                   return Ok(());
               }
               let merged = self.merge(&segments).await?;
               self.replace(&segments, merged).await
           }
       }
    bugs:
      - path: src/store/compact.rs
        lines: 35
        note: A guard bound to an underscore is dropped at once, so nothing is locked.

  - name: rs-char-boundary
    title: Shorten long messages in notifications
    description: A push payload has a size limit.
    patch: |
      --- a/src/notify/push.rs
      +++ b/src/notify/push.rs
      @@ -12,6 +12,15 @@
      +const PREVIEW_BYTES: usize = 120;
      +
      +fn preview(text: &str) -> String {
      +    if text.len() <= PREVIEW_BYTES {
      +        return text.to_owned();
      +    }
      +    format!("{}...", &text[..PREVIEW_BYTES])
      +}
      +
       pub fn payload(message: &ChatMessage) -> Payload {
           Payload {
               title: message.sender.display_name.clone(),
      -        body: message.text.clone(),
      +        body: preview(&message.text),
           }
       }
    bugs:
      - path: src/notify/push.rs
        lines: 18
        note: The slice panics when the cut falls inside a character of several bytes.

  - name: java-shared-formatter
    title: Stop making a date format for every row
    description: It showed up in a profile of large exports.
    patch: |
      --- a/src/main/java/shop/export/InvoiceCsv.java
      +++ b/src/main/java/shop/export/InvoiceCsv.java
      @@ -15,10 +15,11 @@
       public final class InvoiceCsv {
      +    private static final SimpleDateFormat DAY = new SimpleDateFormat("yyyy-MM-dd", Locale.ROOT);
      +
           public static List<String> rows(List<Invoice> invoices) {
               return invoices.parallelStream().map(InvoiceCsv::row).toList();
           }

           private static String row(Invoice invoice) {
      -        SimpleDateFormat day = new SimpleDateFormat("yyyy-MM-dd", Locale.ROOT);
      -        return invoice.number() + "," + day.format(invoice.issued()) + "," + invoice.cents();
      +        return invoice.number() + "," + DAY.format(invoice.issued()) + "," + invoice.cents();
           }
       }
    bugs:
      - path: src/main/java/shop/export/InvoiceCsv.java
        lines: 16-23
        note: SimpleDateFormat is not thread-safe, and the parallel stream shares one.

  - name: java-int-overflow
    title: Make the retention period a setting
    description: It was fixed at a week. The new default is 30 days.
    patch: |
      --- a/src/main/java/shop/audit/Pruner.java
      +++ b/src/main/java/shop/audit/Pruner.java
      @@ -22,4 +22,9 @@
           public int prune() {
      -        long cutoff = clock.millis() - TimeUnit.DAYS.toMillis(7);
      +        int days = settings.getInt("audit.retentionDays", 30);
      +        if (days < 1) {
      +            throw new IllegalStateException("audit.retentionDays must be at least 1");
      +        }
      +        long retention = days * 24 * 60 * 60 * 1000;
      +        long cutoff = clock.millis() - retention;
               return events.deleteOlderThan(cutoff);
           }
    bugs:
      - path: src/main/java/shop/audit/Pruner.java
        lines: 27
        note: The product overflows an int. At 30 days it is negative, and every event is deleted.

  - name: rb-unscoped-lookup
    title: Let customers download an invoice as a PDF
    description: Adds a download action beside show.
    patch: |
      --- a/app/controllers/invoices_controller.rb
      +++ b/app/controllers/invoices_controller.rb
      @@ -1,7 +1,14 @@
       class InvoicesController < ApplicationController
         before_action :authenticate_customer!

         def show
           @invoice = current_customer.invoices.find(params[:id])
         end
      +
      +  def download
      +    invoice = Invoice.includes(:line_items).find(params[:id])
      +    send_data InvoicePdf.new(invoice).render,
      +              filename: "invoice-#{invoice.number}.pdf",
      +              type: "application/pdf"
      +  end
       end
    bugs:
      - path: app/controllers/invoices_controller.rb
        lines: 9
        note: The lookup is not limited to the customer, so anyone signed in can download any invoice.

  - name: c-missing-terminator
    title: Copy the host name out of the packet
    description: The packet's buffer is reused before the name is logged.
    patch: |
      --- a/src/hello.c
      +++ b/src/hello.c
      @@ -47,11 +47,13 @@
       int parse_hello(const uint8_t *packet, size_t size, struct peer *peer)
       {
           if (size < 1)
               return -EINVAL;
           size_t length = packet[0];
           if (length > size - 1)
               return -EINVAL;
      -    peer->host = (const char *)packet + 1;
      -    peer->host_length = length;
      +    if (length > sizeof(peer->host_name))
      +        return -ENAMETOOLONG;
      +    memcpy(peer->host_name, packet + 1, length);
      +    peer->host_name[length] = '\0';
           return 0;
       }
      --- a/src/peer.h
      +++ b/src/peer.h
      @@ -9,5 +9,4 @@
       struct peer {
      -    const char *host;
      -    size_t host_length;
      +    char host_name[64];
           int is_trusted;
       };
    bugs:
      - path: src/hello.c
        lines: 54-57
        note: A name of exactly 64 bytes puts the terminator past the end of the array.
