#nullable disable
using System;
using System.IO;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Kbd
{
    sealed class HttpTransport : IKbdTransport
    {
        readonly HttpClient http;
        readonly string url, key;

        public HttpTransport(string url, string key, HttpMessageHandler handler)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out var address) || address.Scheme is not ("http" or "https"))
                throw new ArgumentException($"the server's URL is {url}, and must start with http:// or https://", nameof(url));
            this.url = url.TrimEnd('/');
            this.key = key;
            http = new HttpClient(handler ?? new HttpClientHandler { UseProxy = !address.IsLoopback });
            http.DefaultRequestHeaders.ExpectContinue = false;
        }

        public void Dispose() => http.Dispose();

        public async Task<byte[]> SendAsync(string method, string path, byte[] body, string idempotencyKey, CancellationToken cancel)
        {
            using var request = new HttpRequestMessage(new HttpMethod(method), url + path);
            if (!string.IsNullOrEmpty(key)) request.Headers.Add("Authorization", "Bearer " + key);
            if (method != "GET") request.Headers.Add("Idempotency-Key", idempotencyKey);
            if (body != null) request.Content = new ByteArrayContent(body);
            try
            {
                using var response = await http.SendAsync(request, cancel).ConfigureAwait(false);
                var answer = await response.Content.ReadAsByteArrayAsync().ConfigureAwait(false);
                return response.IsSuccessStatusCode ? answer : throw KbdException.Of((int)response.StatusCode, Encoding.UTF8.GetString(answer));
            }
            catch (ObjectDisposedException e) { throw new KbdException(410, "expired", "the client has been closed", null, e); }
            catch (Exception e) when (e is HttpRequestException or IOException or System.Net.WebException or OperationCanceledException)
            {
                cancel.ThrowIfCancellationRequested();
                throw new KbdException(0, "unreachable", $"{method} {url}{path}: {e.GetBaseException().Message}", null, e);
            }
        }
    }
}
