#nullable disable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Kbd
{
    /// <summary>Carries the requests of kbd's HTTP API: to a server, or to the native library.</summary>
    public interface IKbdTransport : IDisposable
    {
        /// <summary>Makes one attempt, and gives the answer's body. The path is escaped already, and the body may be null.</summary>
        /// <exception cref="KbdException">For a refusal, which <see cref="KbdException.Of"/> makes, or for no answer.</exception>
        Task<byte[]> SendAsync(string method, string path, byte[] body, string idempotencyKey, CancellationToken cancel);
    }
}
